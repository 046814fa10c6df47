package dev.loopspec.check;

/**
 * When a timer falls due, as far as a trace can tell.
 *
 * @param reading the rank of the clock reading that it counts from
 * @param delayMs the delay after Node's limits
 * @param earliest nanoseconds; the deadline is no earlier, {@link #SLACK} aside
 * @param latest nanoseconds; the deadline is no later, {@link #SLACK} aside
 */
record Deadline(long reading, int delayMs, long earliest, long latest) {
  static final long MS = 1_000_000;

  /** Node's clock is cut to whole milliseconds, and may be the kernel's coarse one. */
  static final long SLACK = 2 * MS;

  boolean surelyDueAt(long time) {
    return latest + SLACK <= time;
  }

  boolean surelyNotDueAt(long time) {
    return earliest - SLACK > time;
  }

  /** The clock never goes back, so an earlier reading with no longer a delay needs no times. */
  boolean surelyPrecedes(Deadline other) {
    return (reading <= other.reading && delayMs <= other.delayMs)
        || latest + SLACK < other.earliest;
  }
}
