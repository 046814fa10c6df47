package dev.loopspec.internal.recorder.schedules;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes plain runs of a script, in which loopspec controls neither the clock nor the order of I/O.
 * Their outputs are used to check the outputs that the search found.
 */
final class PlainRuns {
  /**
   * If a script is known to be too slow to wait for, a plain run is stopped after this time. Only
   * the output up to then is compared.
   */
  static final Duration PARTIAL_RUN = Duration.ofSeconds(2);

  private static final int MOST_RUNS = 8;
  private static final Duration TIME_FOR_MOST = Duration.ofMillis(600);

  /**
   * It takes three runs to tell which output is the usual one. So until there have been three runs,
   * the longer time limit {@link #TIME_FOR_FEW} applies.
   */
  private static final int FEW_RUNS = 3;

  private static final Duration TIME_FOR_FEW = Duration.ofSeconds(2);

  private PlainRuns() {}

  /** Makes at least one plain run, and more for as long as they fit in the time limit. */
  static List<Printout> of(ScriptRunner runner, Outcome usual) {
    Duration limit = isTooLong(usual) ? PARTIAL_RUN : ScriptRunner.LONGEST_RUN;
    List<Printout> runs = new ArrayList<>();
    long start = System.nanoTime();
    Duration withOneMore;
    do {
      runs.add(runner.runPlain(limit));
      withOneMore = Duration.ofNanos((System.nanoTime() - start) / runs.size() * (runs.size() + 1));
    } while (runs.size() < MOST_RUNS
        && withOneMore.compareTo(runs.size() < FEW_RUNS ? TIME_FOR_FEW : TIME_FOR_MOST) < 0);
    return runs;
  }

  /** Whether a plain run with this outcome would take too long to wait for. */
  static boolean isTooLong(Outcome outcome) {
    Duration took = outcome.witness().map(Outcome.Witness::took).orElse(Duration.ZERO);
    return !outcome.printout().ending().exits()
        || took.plus(PARTIAL_RUN).compareTo(ScriptRunner.LONGEST_RUN) > 0;
  }
}
