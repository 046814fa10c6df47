package dev.loopspec.internal.conformance;

import java.io.PrintStream;
import java.time.Duration;
import java.util.Locale;
import java.util.function.IntConsumer;

/**
 * Prints the progress of a long check every ten seconds. It prints whole lines, so that a build's
 * log stays readable.
 */
final class ProgressLines implements IntConsumer {
  private static final Duration EVERY = Duration.ofSeconds(10);

  private final PrintStream out;
  private final long start = System.nanoTime();
  private long lines;

  ProgressLines(PrintStream out) {
    this.out = out;
  }

  @Override
  public synchronized void accept(int played) {
    Duration passed = Duration.ofNanos(System.nanoTime() - start);
    if (passed.dividedBy(EVERY) >= lines) {
      lines = passed.dividedBy(EVERY) + 1;
      out.printf(Locale.ROOT, "loopspec: %,d scenarios run in %d s%n", played, passed.toSeconds());
    }
  }
}
