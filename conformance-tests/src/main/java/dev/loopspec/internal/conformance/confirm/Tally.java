package dev.loopspec.internal.conformance.confirm;

/**
 * Counts the tries of one measurement, and says when they are enough for a verdict.
 *
 * <p>Lateness: a late try counts against the loop only if the control thread woke on time. The loop
 * passes once it has had as many punctual tries as late ones. One punctual try is not enough,
 * because a loop that oversleeps can be punctual by luck. That happens if the operating system
 * suspends the loop until its timer is due, so that the loop has no need to sleep.
 *
 * <p>CPU time: a busy machine can make a spinning loop seem idle, by giving it little CPU time. So
 * the loop must use little CPU time in several tries in a row. Such a try counts only if the
 * spinning control thread got CPU time, which shows that the loop could have had some too.
 */
final class Tally {
  private static final int IDLE_TRIES_IN_A_ROW = 4;

  private final boolean isOfCpuTime;
  private int good;
  private int tooHigh;
  private int bad;
  private long leastCost = Long.MAX_VALUE;

  Tally(Gauge gauge) {
    isOfCpuTime = gauge == Gauge.CPU_TIME;
  }

  /** Adds a try in which the loop was punctual, or used little CPU time. */
  void addGood(boolean wasCalm) {
    if (wasCalm || !isOfCpuTime) {
      good++;
    }
  }

  /** Adds a try in which the loop was late, or used too much CPU time. */
  void addTooHigh(long cost, boolean wasCalm) {
    tooHigh++;
    leastCost = Math.min(leastCost, cost);
    if (isOfCpuTime) {
      good = 0;
    }
    if (wasCalm || isOfCpuTime) {
      bad++;
    }
  }

  boolean passes() {
    return good >= (isOfCpuTime ? IDLE_TRIES_IN_A_ROW : Math.max(1, tooHigh));
  }

  /** Whether the loop was punctual in at least one try. Such a loop is never blamed. */
  boolean wasEverPunctual() {
    return !isOfCpuTime && good > 0;
  }

  /** How many tries count against the loop. */
  int bad() {
    return bad;
  }

  /** The lowest cost that was too high, in nanoseconds. */
  long leastCost() {
    return leastCost;
  }
}
