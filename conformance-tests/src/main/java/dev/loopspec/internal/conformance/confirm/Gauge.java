package dev.loopspec.internal.conformance.confirm;

import dev.loopspec.internal.conformance.evidence.Run;
import dev.loopspec.internal.spec.check.RuleId;
import dev.loopspec.rules.Rule;
import java.util.concurrent.CompletableFuture;

/**
 * One thing that is measured about a wait. Noise can only make a loop look later than it is, so one
 * try on time clears it, and a late try counts only if the control thread was on time. Noise can
 * make a spinning loop look idle, so there it takes several good tries in a row, in which the
 * control thread got a core.
 */
enum Gauge {
  CPU_TIME(RuleId.POLL_SLEEPS_WHEN_IDLE, 4),
  LATENESS(RuleId.POLL_WAKES_ON_TIME, 1),
  /** Lateness by most of the time that a slow callback took, which coarse timers cannot explain. */
  STALE_CLOCK(RuleId.POLL_WAKES_FOR_TIMERS, 1);

  private static final int BUSY_PERCENT = 5;
  private static final long LEAST_WAIT = 40 * Controls.MS;

  /** The callbacks that {@link #STALE_CLOCK} is measured after take 200 ms. */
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

  /** The nanoseconds that a wait has cost; negative if the subject cannot tell. */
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

  /** The finding, with {@code %1$s} for the callback that was waited for. */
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
