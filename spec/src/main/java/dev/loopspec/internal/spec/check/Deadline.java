package dev.loopspec.internal.spec.check;

/**
 * When a timer falls due, as far as a trace can tell.
 *
 * @param reading the rank of the clock reading that it counts from
 * @param delayMs the delay after Node's limits
 * @param earliest nanoseconds; the deadline is no earlier, {@link #SLACK} aside
 * @param latest nanoseconds; the deadline is no later, {@link #SLACK} aside
 */
record Deadline(int reading, int delayMs, long earliest, long latest) {
  static final long MS = 1_000_000;

  /**
   * What timers.clock-slack permits: Node's clock is cut to milliseconds, and may be the kernel's
   * coarse one.
   */
  static final long SLACK = 2 * MS;

  /** A time before all others. */
  static final long LONG_AGO = Long.MIN_VALUE / 2;

  static final Deadline NONE = new Deadline(-1, 0, LONG_AGO, LONG_AGO);

  /** A delay after a reading of the clock between two times. */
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

  /** The clock never goes back, so an earlier reading with no longer a delay needs no times. */
  boolean precedesAtAnySpeed(Deadline other) {
    return reading <= other.reading && delayMs <= other.delayMs;
  }
}
