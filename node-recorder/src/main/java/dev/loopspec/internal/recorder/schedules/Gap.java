package dev.loopspec.internal.recorder.schedules;

/**
 * A reason why a search may not have found every outcome of a script.
 *
 * @param text the rest of a sentence that begins with the script's name
 */
public record Gap(String text) {
  /** The search was stopped by its time limit. */
  public static final Gap OUT_OF_TIME =
      new Gap("has more possible orders than could be tried within the time limit");

  static final Gap PRINTS_OTHERWISE =
      new Gap(
          "prints something that differs even between runs with the same timing, such as a process id or a port");
  static final Gap NOT_REPEATABLE =
      new Gap("behaves differently even between runs with the same timing");
  static final Gap TOO_MANY_OUTPUTS = new Gap("has too many orders to list them all");
  static final Gap TOO_MANY_SCHEDULES =
      new Gap("has more possible orders than the search can keep in memory");
  static final Gap RUNS_ON =
      new Gap("was stopped in a run that did not end, so what it does later is not known");
  static final Gap BROKEN_BY_CONTROL =
      new Gap(
          "passes in plain Node but fails whenever loopspec controls its clock and I/O, so only the outputs of plain runs are listed");
  static final Gap PLAIN_RUN_DIFFERS =
      new Gap(
          "printed something in plain Node that the search never found, so it must use something that loopspec does not control");
}
