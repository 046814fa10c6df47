package dev.loopspec.internal.harness.engine;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.harness.CpuMeter;
import dev.loopspec.internal.harness.Errors;
import dev.loopspec.internal.harness.UnusableSubjectException;
import dev.loopspec.internal.harness.Watchdog;
import dev.loopspec.internal.harness.runtime.Transcript;
import dev.loopspec.spi.JsEngine;
import dev.loopspec.spi.LoopClock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a script on a new engine. The run has its own thread, so that the kit can abandon a
 * run that hangs.
 */
abstract class EngineRun implements Watchdog.Watched, AutoCloseable {
  /**
   * If an engine has no way to sleep, the kit's script prints this prefix followed by a number of
   * milliseconds. The kit then sleeps inside the print call, so the engine need not busy-wait.
   */
  static final String SLEEP = Transcript.MARK + "sleep ";

  private final Thread thread;
  private final CpuMeter cpu = new CpuMeter();
  private volatile @Nullable Throwable failure;
  private boolean closed;

  EngineRun(Supplier<? extends JsEngine> engines, String source) {
    this.thread = new Thread(() -> run(engines, source), "loopspec-engine");
    thread.setDaemon(true);
  }

  /** Receives a line that the script has printed. The caller holds the lock of this object. */
  abstract void onLine(String line);

  final void start() {
    thread.start();
  }

  private void run(Supplier<? extends JsEngine> engines, String source) {
    try {
      requireNonNull(engines.get(), "newEngine returned null").run(source, this::print);
    } catch (Throwable error) {
      failure = error;
    }
  }

  private void print(String text) {
    if (text.startsWith(SLEEP)) {
      LoopClock.SYSTEM.block(
          Duration.ofMillis(Long.parseLong(text.substring(SLEEP.length()).strip())));
    } else {
      handOver(text);
    }
  }

  private synchronized void handOver(String text) {
    if (closed) {
      throw new CancellationException("the run is over");
    }
    (text.isEmpty() ? Stream.of("") : text.lines()).forEach(this::onLine);
  }

  @Override
  public boolean awaitEnd(Duration time) throws InterruptedException {
    thread.join(time.toMillis());
    return !thread.isAlive();
  }

  @Override
  public final double cpuShare() {
    return cpu.shareOf(thread);
  }

  /**
   * Returns what the engine threw while it ran the script. If the error has nothing to do with the
   * script, such as a lack of memory, this method throws instead.
   */
  final Optional<Throwable> error() {
    Throwable error = failure;
    if (error instanceof UnusableSubjectException unusable) {
      throw unusable;
    }
    if (error != null && Errors.isOutOfMemory(error)) {
      throw new CompletionException(error);
    }
    return Optional.ofNullable(error);
  }

  @Override
  public final synchronized void close() {
    closed = true;
    thread.interrupt();
  }
}
