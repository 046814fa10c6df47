package dev.loopspec.internal.recorder.schedules;

/**
 * The keys of a script's {@link Schedule}, which the preloaded scripts read. Besides the choices,
 * {@code t5} says how late the fifth clock reading is, and {@code w2} how long the second stretch
 * of synchronous work takes. A key without a number applies to the whole run.
 */
final class Keys {
  /** The date at the start, in seconds. */
  static final String DATE = "d";

  /**
   * At each read, the clock that the script sees moves ahead of the loop's clock by this many
   * milliseconds.
   */
  static final String CLOCK_GAIN = "g";

  /** The script reads standard input. */
  static final String INPUT = "i";

  /** Waits take real time, because the script can see the real clock. */
  static final String REAL_WAITS = "l";

  /**
   * Synchronous work is timed only from this entry of the log on. Earlier work takes the times that
   * the schedule gives.
   */
  static final String MEASURES_FROM = "n";

  static final String RANDOM_SEED = "r";

  /** In a replay text, a hash of the races that the run meets. */
  static final String FINGERPRINT = "p";

  /** In a replay text, a hash of the script and its arguments. */
  static final String SCRIPT = "s";

  /** In a replay text, the version of Node, with three digits each for its minor and patch. */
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
