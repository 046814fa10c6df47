package dev.loopspec.explore;

import dev.loopspec.internal.reference.search.Schedule;
import dev.loopspec.internal.reference.world.Branch;
import dev.loopspec.oracle.Oracle;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The contents of a replay text for a Java program.
 *
 * @param branch the choices that differ from the default
 * @param pauseMs the longest pause that the search allowed
 * @param fingerprint a hash of the run up to its last such choice, which detects that the program
 *     has changed
 */
record ReplayText(Branch branch, long pauseMs, long fingerprint) {
  private static final String FINGERPRINT = "f";
  private static final String PAUSE = "p";
  private static final int FINGERPRINTS = 1_000_000;

  /**
   * The text for a run. The run must have kept a timeline, since the fingerprint covers its source
   * files.
   */
  static ReplayText of(Choices run, long pauseMs) {
    return new ReplayText(run.taken(), pauseMs, Math.floorMod(run.fingerprint(), FINGERPRINTS));
  }

  /**
   * Reads what {@link #toString} wrote.
   *
   * @throws IllegalArgumentException if it is anything else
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

  /** Whether a run has met the same choices, for the same tasks and callbacks, as the original. */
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
