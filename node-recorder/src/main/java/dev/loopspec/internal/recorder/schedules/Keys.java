package dev.loopspec.internal.recorder.schedules;

/**
 * The keys in a script's {@link Schedule}, which lists the choices and timings of one run. The
 * scripts that we preload into Node read these keys.
 *
 * <p>Besides the keys for choices, there are two kinds of numbered key: {@code t5} gives the
 * milliseconds by which the fifth clock reading is late, and {@code w2} gives the milliseconds that
 * the second stretch of synchronous work takes. A key without a number applies to the whole run.
 */
final class Keys {
  /** The date at which the run starts, in seconds since the epoch. */
  static final String DATE = "d";

  /**
   * The milliseconds by which the script's clock jumps ahead each time the script reads it. The
   * event loop's clock does not jump. Consecutive reads by the same call in one callback jump only
   * once. This key is used to find out which printed numbers are times, because those numbers
   * change with the size of the jumps.
   */
  static final String CLOCK_GAIN = "g";

  /** Present if the script reads standard input. */
  static final String INPUT = "i";

  /** Present if waits must take real time, because the script can see the real clock. */
  static final String REAL_WAITS = "l";

  /**
   * An index into the log that the run writes. From that entry on, we measure how long synchronous
   * work takes. Before it, the durations come from the schedule's {@code w} keys.
   */
  static final String MEASURES_FROM = "n";

  static final String RANDOM_SEED = "r";

  /**
   * A hash of the races in the run. It is part of the replay text with which the user repeats a
   * run, so that the replay can check that it had the same races.
   */
  static final String FINGERPRINT = "p";

  /** In a replay text, a hash of the script and its arguments. */
  static final String SCRIPT = "s";

  /** In a replay text, the version of Node as one number. For example, 24.1.2 is 24001002. */
  static final String VERSION = "v";

  private Keys() {}

  static String lateness(int reading) {
    return "t" + reading;
  }

  static String work(int stretch) {
    return "w" + stretch;
  }

  static boolean holdsForAWholeRun(String key) {
    return key.length() == 1;
  }
}
