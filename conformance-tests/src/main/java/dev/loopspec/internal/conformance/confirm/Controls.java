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
