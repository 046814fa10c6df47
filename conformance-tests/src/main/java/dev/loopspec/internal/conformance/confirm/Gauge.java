package dev.loopspec.internal.conformance.confirm;

import dev.loopspec.internal.conformance.evidence.Run;
import dev.loopspec.internal.spec.check.RuleId;
import dev.loopspec.rules.Rule;
import java.util.concurrent.CompletableFuture;

/**
 * One property of a wait that is measured: its lateness or its CPU time.
 *
 * <p>A busy machine can only make a loop seem later than it is. So one punctual try is enough to
 * pass, and a late try counts only if the control thread woke on time.
 *
 * <p>A busy machine can make a spinning loop seem idle. So passing on CPU time takes several good
 * tries in a row, during which the control thread got a core.
 */
enum Gauge {
  CPU_TIME(RuleId.POLL_SLEEPS_WHEN_IDLE, 4),
  LATENESS(RuleId.POLL_WAKES_ON_TIME, 1),
  /**
   * Measures whether a timer is late by most of the time that the previous callback took. That is
   * too much for a coarse system timer to explain.
   */
  STALE_CLOCK(RuleId.POLL_WAKES_FOR_TIMERS, 1);

  private static final int BUSY_PERCENT = 5;
  private static final long LEAST_WAIT = 40 * Controls.MS;

  /** A timer this late points to a stale clock, since the slow callback before it takes 200 ms. */
  private static final long STALE = 150 * Controls.MS;

  private final RuleId rule;
  final int goodTriesNeeded;

  Gauge(RuleId rule, int goodTriesNeeded) {
    this.rule = rule;
    this.goodTriesNeeded = goodTriesNeeded;
  }

  Rule rule() {
    return rule.rule();
  }

  /**
   * The lateness or the CPU time of a wait, in nanoseconds. It is negative if the subject cannot
   * measure it.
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

  /** Starts the control thread for a wait of this length. */
  CompletableFuture<Boolean> control(long nanos) {
    return switch (this) {
      case CPU_TIME -> Controls.getsCpu(nanos, 2 * nanos * BUSY_PERCENT / 100);
      case LATENESS -> Controls.wakesOnTime(nanos, Controls.MS);
      case STALE_CLOCK -> Controls.wakesOnTime(nanos, STALE / 5);
    };
  }

  /**
   * A clause that reports the measurement, with {@code %1$s} in place of the callback that the loop
   * waited for.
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
              + ", which is about as long as the slow callback before it took";
    };
  }
}
