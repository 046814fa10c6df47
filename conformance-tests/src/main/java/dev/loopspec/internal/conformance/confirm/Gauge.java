package dev.loopspec.internal.conformance.confirm;

import dev.loopspec.internal.conformance.evidence.Run;
import dev.loopspec.internal.spec.check.RuleId;
import dev.loopspec.rules.Rule;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/**
 * A quantity that is measured while a loop waits for a timer or for I/O: how late the loop wakes
 * up, or how much CPU time it uses. Each measurement is tried repeatedly. During each try, a
 * control thread sleeps or spins to show whether the machine was busy. A {@link Tally} counts the
 * tries.
 */
enum Gauge {
  CPU_TIME(RuleId.POLL_SLEEPS_WHEN_IDLE),
  LATENESS(RuleId.POLL_WAKES_ON_TIME),
  /**
   * Detects a loop that computes its wait from a clock reading taken before a slow callback. The
   * timer is then late by most of the time that the slow callback took. That is too much for a
   * coarse system timer to explain.
   */
  STALE_CLOCK(RuleId.POLL_WAKES_FOR_TIMERS);

  private static final int BUSY_PERCENT = 5;
  private static final long LEAST_WAIT = 40 * Controls.MS;

  /**
   * A timer that is this late suggests an outdated clock reading, because the slow callback that
   * runs before the timer takes 200 ms.
   */
  private static final long STALE = 150 * Controls.MS;

  private final RuleId rule;

  Gauge(RuleId rule) {
    this.rule = rule;
  }

  Rule rule() {
    return rule.rule();
  }

  /**
   * The lateness or the CPU time of a wait, in nanoseconds. It is negative if it cannot be measured
   * on the loop under test.
   */
  long cost(Run run, LastWait wait) {
    return this == CPU_TIME ? run.trace().waitingCpuNanos() : Math.max(0, wait.late());
  }

  boolean isTooMuch(Run run, LastWait wait) {
    return cost(run, wait)
        > switch (this) {
          case CPU_TIME -> Math.max(wait.idle(), LEAST_WAIT) * BUSY_PERCENT / 100;
          case LATENESS -> Controls.MOST_LATE;
          case STALE_CLOCK -> STALE;
        };
  }

  /**
   * Whether the load on the machine could have caused this cost. Load can make a loop late, but
   * cannot make it use more CPU time.
   *
   * <p>A punctual control thread does not rule out load, because a scheduler favours a thread that
   * only sleeps. On a crowded machine such a thread is usually on time, while a thread that
   * computes for a millisecond before it sleeps can be late every time.
   *
   * @param cost the loop's lateness or CPU time, in nanoseconds
   * @param schedulingDelay measures how long a computing thread has to wait for a CPU, in
   *     nanoseconds
   */
  boolean loadExplains(long cost, LongSupplier schedulingDelay) {
    return this != CPU_TIME && schedulingDelay.getAsLong() >= cost;
  }

  /** Starts the control thread for a wait of this length. */
  CompletableFuture<Boolean> control(long nanos) {
    return switch (this) {
      case CPU_TIME -> Controls.getsCpu(nanos, 2 * nanos * BUSY_PERCENT / 100);
      case LATENESS -> Controls.wakesOnTime(nanos, Controls.MS);
      case STALE_CLOCK -> Controls.wakesOnTime(nanos, STALE / 5);
    };
  }

  /**
   * Returns the measurement in words, for a failure message. The text has {@code %1$s} in place of
   * the name of the callback that the loop waited for.
   */
  String describe(long leastCost, int tries) {
    String amount = leastCost / Controls.MS + " ms";
    String each = " or more, in each of " + tries + " tries";
    return switch (this) {
      case CPU_TIME -> "waiting for %1$s took " + amount + " of CPU time" + each;
      case LATENESS -> "%1$s ran " + amount + " late" + each;
      case STALE_CLOCK ->
          "%1$s ran "
              + amount
              + " late"
              + each
              + ". The slow callback before it took about that long, so the loop may be computing its wait from an old reading of the clock";
    };
  }
}
