package dev.loopspec.internal.recorder.schedules;

/**
 * A reason why a search may not have found every outcome of a script.
 *
 * @param text the rest of a sentence that begins with the script's name
 */
public record Gap(String text) {
  /** The search was stopped by its time limit. */
  public static final Gap OUT_OF_TIME = new Gap("has more schedules than there was time for");

  static final Gap PRINTS_OTHERWISE =
      new Gap("prints something else under the same schedule, such as a process id or a port");
  static final Gap NOT_REPEATABLE = new Gap("does not do the same each time under one schedule");
  static final Gap TOO_MANY_OUTPUTS = new Gap("has too many orders to list them all");
  static final Gap TOO_MANY_SCHEDULES = new Gap("has more schedules than can be kept in memory");
  static final Gap RUNS_ON =
      new Gap("was stopped in a run that did not end, so what it does later is not known");
  static final Gap BROKEN_BY_CONTROL =
      new Gap(
          "passes in plain Node but fails in every controlled run, so the control itself disturbs it, and only the outputs of plain runs are listed");
  static final Gap PLAIN_RUN_DIFFERS =
      new Gap(
          "did something in a plain run that no schedule gave, so it uses something that is not under control");
}
