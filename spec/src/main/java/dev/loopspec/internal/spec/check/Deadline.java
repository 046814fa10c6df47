package dev.loopspec.internal.spec.check;

/**
 * When a timer becomes due, as far as the times in a trace can tell.
 *
 * @param reading the index of the event at which the timer was set
 * @param delayMs the delay after Node's limits
 * @param earliest nanoseconds; the deadline is no earlier, {@link #SLACK} aside
 * @param latest nanoseconds; the deadline is no later, {@link #SLACK} aside
 */
record Deadline(int reading, int delayMs, long earliest, long latest) {
  static final long MS = 1_000_000;

  /**
   * How far a loop's clock may lag, by timers.clock-slack. Node rounds its clock down to
   * milliseconds, and may use the kernel's coarse clock.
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
   * Whether this deadline comes first whatever the times were. It does if its timer was set earlier
   * and its delay is no longer, because the clock never goes back.
   */
  boolean precedesAtAnySpeed(Deadline other) {
    return reading <= other.reading && delayMs <= other.delayMs;
  }
}
