package dev.loopspec.internal.harness.engine;

import dev.loopspec.internal.harness.Patience;
import dev.loopspec.internal.harness.Scripts;
import dev.loopspec.internal.harness.Watchdog;
import dev.loopspec.spi.JsEngine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A run of an ordinary script on an engine. It records only what the script prints and how it ends.
 */
final class PrintingRun extends EngineRun {
  private final List<String> lines = new ArrayList<>();
  private final int mostLines;
  private final Set<String> ignored;

  private PrintingRun(
      Supplier<? extends JsEngine> engines, String source, int mostLines, Set<String> ignored) {
    super(engines, source);
    this.mostLines = mostLines;
    this.ignored = ignored;
  }

  /** Runs a script until it ends, exceeds its time limit, or has printed too many lines. */
  static Scripts.Printed run(
      Supplier<? extends JsEngine> engines,
      String source,
      Duration limit,
      int mostLines,
      Set<String> ignored) {
    try (PrintingRun run = new PrintingRun(engines, source, mostLines, ignored)) {
      run.start();
      return run.printed(Watchdog.watch(run, Patience.upTo(limit).allowingForLoad()));
    }
  }

  private synchronized Scripts.Printed printed(Watchdog.Result result) {
    Optional<Throwable> error = error();
    Scripts.End end = error.isPresent() ? Scripts.End.CRASHED : Scripts.End.NORMAL;
    if (isRunaway()) {
      end = Scripts.End.FLOODED;
    } else if (result == Watchdog.Result.SILENT) {
      end = Scripts.End.HUNG;
    }
    return new Scripts.Printed(List.copyOf(lines), end, error);
  }

  @Override
  void onLine(String line) {
    if (!isRunaway() && !ignored.contains(line)) {
      lines.add(line);
    }
  }

  @Override
  public synchronized boolean isRunaway() {
    return lines.size() > mostLines;
  }
}
