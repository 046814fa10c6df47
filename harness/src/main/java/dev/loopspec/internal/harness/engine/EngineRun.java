package dev.loopspec.internal.harness.engine;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.harness.HangLimits;
import dev.loopspec.internal.harness.OutOfMemory;
import dev.loopspec.internal.harness.UnusableSubjectException;
import dev.loopspec.internal.harness.runtime.Transcript;
import dev.loopspec.spi.JsEngine;
import dev.loopspec.spi.LoopClock;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One script on a new engine, on a thread of its own, so that it can be given up. */
final class EngineRun implements AutoCloseable {
  /** An engine that cannot sleep prints this and a time, so that it need not spin. */
  static final String SLEEP = Transcript.MARK + "sleep ";

  private static final int MOST_CAUSES = 10;

  private final Consumer<String> onLine;
  private final Thread thread;
  private volatile @Nullable Throwable failure;
  private long lines;
  private long linesSeen;
  private boolean closed;

  /** Starts it. Lines are handed over one at a time, under the lock of this run. */
  EngineRun(Supplier<? extends JsEngine> engines, String source, Consumer<String> onLine) {
    this.onLine = onLine;
    this.thread = new Thread(() -> run(engines, source), "loopspec-engine");
    thread.setDaemon(true);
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
    lines++;
    (text.isEmpty() ? Stream.of("") : text.lines()).forEach(onLine);
  }

  /**
   * Waits for a slice of time, or until it has ended, and says whether it has printed meanwhile.
   */
  boolean awaitSlice() {
    try {
      thread.join(HangLimits.SLICE.toMillis());
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new CancellationException("stopped");
    }
    synchronized (this) {
      boolean printed = lines > linesSeen;
      linesSeen = lines;
      return printed;
    }
  }

  boolean hasEnded() {
    return !thread.isAlive();
  }

  /** What ended it, with its causes; nothing if it ended well or has not ended. */
  String error() {
    Throwable error = failure;
    if (error instanceof UnusableSubjectException unusable) {
      throw unusable;
    }
    if (error != null && OutOfMemory.caused(error)) {
      throw new CompletionException(error);
    }
    return Stream.iterate(error, Objects::nonNull, Throwable::getCause)
        .limit(MOST_CAUSES)
        .map(one -> one instanceof CommandEngine.BadStatus ? one.getMessage() : one.toString())
        .collect(Collectors.joining("\nCaused by: "));
  }

  @Override
  public synchronized void close() {
    closed = true;
    thread.interrupt();
  }
}
