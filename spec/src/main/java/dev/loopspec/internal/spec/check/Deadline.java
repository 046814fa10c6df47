package dev.loopspec.internal.spec.check;

/**
 * The time at which a timer becomes due. A trace does not show exactly when the loop read its
 * clock, so the deadline is known only as a range.
 *
 * @param reading the index in the trace of the event at which the timer was set
 * @param delayMs the delay, after Node has rounded it and replaced an out-of-range value
 * @param earliest the lower bound of the deadline in nanoseconds, without allowing for {@link
 *     #SLACK}
 * @param latest the upper bound of the deadline in nanoseconds, without allowing for {@link #SLACK}
 */
record Deadline(int reading, int delayMs, long earliest, long latest) {
  static final long MS = 1_000_000;

  /**
   * How far a loop's clock may lag behind the real time, according to the rule timers.clock-slack.
   * Node rounds its clock down to milliseconds, and may use the kernel's coarse clock.
   */
  static final long SLACK = 2 * MS;

  /** A time before all others. */
  static final long LONG_AGO = Long.MIN_VALUE / 2;

  static final Deadline NONE = new Deadline(-1, 0, LONG_AGO, LONG_AGO);

  /** The deadline of a timer that was set at some time between {@code from} and {@code to}. */
  static Deadline after(int reading, long from, long to, int delayMs) {
    return new Deadline(reading, delayMs, from + delayMs * MS, to + delayMs * MS);
  }

  boolean surelyDueAt(long time) {
    return latest + SLACK <= time;
  }

  boolean surelyNotDueAt(long time) {
    return earliest - SLACK > time;
  }

  boolean surelyPrecedes(Deadline other) {
    return precedesAtAnySpeed(other) || latest + SLACK < other.earliest;
  }

  /**
   * Whether this deadline comes no later than {@code other}, however fast or slow the run was. That
   * holds if this timer was set no later than the other timer and its delay is not longer, because
   * the clock never goes back.
   */
  boolean precedesAtAnySpeed(Deadline other) {
    return reading <= other.reading && delayMs <= other.delayMs;
  }
}
