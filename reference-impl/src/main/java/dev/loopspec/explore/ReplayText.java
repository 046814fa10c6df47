package dev.loopspec.explore;

import dev.loopspec.internal.reference.search.Schedule;
import dev.loopspec.internal.reference.world.Branch;
import dev.loopspec.oracle.Oracle;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The contents of a "replay text": the short string with which a user can repeat one run of a Java
 * program.
 *
 * @param branch the choices at which the run takes a non-default option
 * @param pauseMs the longest stall of the thread that the search allowed
 * @param fingerprint a hash of the run up to its last non-default choice. It is used to detect that
 *     the program has changed.
 */
record ReplayText(Branch branch, long pauseMs, long fingerprint) {
  private static final String FINGERPRINT = "f";
  private static final String PAUSE = "p";
  private static final int FINGERPRINTS = 1_000_000;

  /**
   * The replay text for a run. The run must have recorded a timeline, because the fingerprint
   * includes the names of source files, and only such a run looks those up.
   */
  static ReplayText of(Choices run, long pauseMs) {
    return new ReplayText(run.taken(), pauseMs, Math.floorMod(run.fingerprint(), FINGERPRINTS));
  }

  /**
   * Parses a replay text, as written by {@link #toString}.
   *
   * @throws IllegalArgumentException if the text is not a valid replay text for a Java program
   */
  static ReplayText parse(String text) {
    Schedule schedule = Schedule.parse(text);
    SortedMap<Integer, Long> options = new TreeMap<>();
    schedule
        .only(key -> !key.equals(FINGERPRINT) && !key.equals(PAUSE))
        .items()
        .forEach((key, option) -> options.put(Schedule.numberOfChoice(key) - 1, option));
    Branch branch = Branch.ROOT;
    for (Map.Entry<Integer, Long> one : options.entrySet()) {
      branch = branch.then(one.getKey(), one.getValue().intValue(), 0, 0);
    }
    return new ReplayText(
        branch,
        schedule.get(PAUSE).orElse(Oracle.DEFAULT_PAUSE.toMillis()),
        schedule.get(FINGERPRINT).orElse(0L));
  }

  /**
   * Whether a run has met the same choices, for the same tasks and callbacks, as the run that this
   * text was made from.
   */
  boolean fits(Choices run) {
    return run.hasFollowedItsBranch() && of(run, pauseMs).fingerprint == fingerprint;
  }

  @Override
  public String toString() {
    SortedMap<String, Long> items = new TreeMap<>();
    branch.path().forEach(one -> items.put(Schedule.choice(one.choice() + 1), (long) one.option()));
    if (!items.isEmpty()) {
      items.put(FINGERPRINT, fingerprint);
    }
    if (pauseMs != Oracle.DEFAULT_PAUSE.toMillis()) {
      items.put(PAUSE, pauseMs);
    }
    return new Schedule(items).toString();
  }
}
