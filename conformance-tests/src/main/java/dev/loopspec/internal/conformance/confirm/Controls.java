package dev.loopspec.internal.conformance.confirm;

import dev.loopspec.internal.harness.CpuMeter;
import dev.loopspec.internal.spec.check.RuleId;
import dev.loopspec.rules.Rule;
import dev.loopspec.spi.LoopClock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * Control threads, as in an experiment: they sleep or spin while the timing of a loop is measured.
 * If even a control thread wakes late or gets no CPU time, the machine was too busy, and the
 * measurement says nothing about the loop.
 */
public final class Controls {
  static final long MS = 1_000_000;

  /** How late a timer may run, in nanoseconds, according to the rule poll.wakes-on-time. */
  static final long MOST_LATE = 5 * MS;

  private static final int PROBES = 15;

  /** Longer than a scheduler's usual time slice, so that a crowded machine interrupts the spin. */
  private static final long SEVERAL_TIME_SLICES = 20 * MS;

  private Controls() {}

  /**
   * Whether this system's clocks are fine enough to measure the rule. For example, they are not on
   * Windows, where they advance in steps of 15.6 ms.
   */
  public static boolean canMeasure(Rule rule) {
    return rule.equals(RuleId.POLL_WAKES_ON_TIME.rule())
        ? LongStream.range(0, PROBES).filter(probe -> oversleep(MS) <= MOST_LATE).count()
            > PROBES / 2
        : LongStream.range(0, PROBES)
            .map(probe -> spin(MS / 10))
            .anyMatch(used -> used > 0 && used < MS);
  }

  /** Starts a thread that sleeps. The result says whether it woke up within the tolerance. */
  static CompletableFuture<Boolean> wakesOnTime(long nanos, long tolerance) {
    return beside(() -> oversleep(nanos) <= tolerance);
  }

  /** Starts a thread that spins. The result says whether it got at least the given CPU time. */
  static CompletableFuture<Boolean> getsCpu(long nanos, long least) {
    return beside(() -> spin(nanos) >= least);
  }

  /**
   * How long a computing thread has to wait for a CPU, in nanoseconds. This is the median of
   * several measurements, so that a single stall does not make the machine seem crowded.
   */
  static long schedulingDelay() {
    long[] waits =
        LongStream.range(0, PROBES).map(probe -> longestInterruption()).sorted().toArray();
    return waits[PROBES / 2];
  }

  /** Spins briefly, and returns the longest time for which the thread was kept off the CPU. */
  private static long longestInterruption() {
    long longest = 0;
    for (long last = System.nanoTime(), end = last + SEVERAL_TIME_SLICES; last < end; ) {
      long now = System.nanoTime();
      longest = Math.max(longest, now - last);
      last = now;
    }
    return longest;
  }

  private static CompletableFuture<Boolean> beside(Supplier<Boolean> control) {
    return CompletableFuture.supplyAsync(
        control, task -> new Thread(task, "loopspec-control").start());
  }

  private static long spin(long nanos) {
    long before = CpuMeter.timeOf(Thread.currentThread());
    for (long end = System.nanoTime() + nanos; System.nanoTime() < end; ) {
      Thread.onSpinWait();
    }
    return CpuMeter.timeOf(Thread.currentThread()) - before;
  }

  private static long oversleep(long nanos) {
    long start = System.nanoTime();
    LoopClock.SYSTEM.block(Duration.ofNanos(nanos));
    return System.nanoTime() - start - nanos;
  }
}
