package dev.loopspec.internal.recorder.schedules;

/**
 * The keys of a script's {@link Schedule}, as the preloaded scripts read them. Beside the choices,
 * {@code t5} says how late the fifth reading of the clock is, and {@code w2} how long the second
 * stretch of synchronous work takes. A key of one letter holds for a whole run.
 */
final class Keys {
  /** The date at the start, in seconds. */
  static final String DATE = "d";

  /** By how many milliseconds the script's clock gains on the loop's at each read. */
  static final String CLOCK_GAIN = "g";

  /** The script reads standard input. */
  static final String INPUT = "i";

  /** Waits take real time, because the script can see the real clock. */
  static final String REAL_WAITS = "l";

  /** Real time is measured from this entry of the log on. */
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
