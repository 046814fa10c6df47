package dev.loopspec.internal.recorder.schedules;

/**
 * A reason why a search may not have found every outcome of a script.
 *
 * @param cause what sort of reason it is, for the code that acts on it
 * @param text the rest of a sentence that begins with the script's name
 */
public record Gap(Cause cause, String text) {
  /** The search was stopped by its time limit. */
  public static final Gap OUT_OF_TIME =
      new Gap(Cause.TIME, "has more schedules than there was time for");

  static final Gap PRINTS_OTHERWISE =
      new Gap(
          Cause.UNREPEATABLE_OUTPUT,
          "prints something else under the same schedule, as with random values or what an earlier run left behind");

  /** The sorts of reason. */
  public enum Cause {
    TIME,
    UNREPEATABLE_OUTPUT,
    OTHER
  }

  /** A reason that is only told to the user. */
  static Gap of(String text) {
    return new Gap(Cause.OTHER, text);
  }
}
