package dev.loopspec.internal.recorder.schedules;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Runs a script with nothing under control, as the referee of a search. */
final class PlainRuns {
  /** A script that is known to take longer than a run may is compared for this long. */
  static final Duration PARTIAL_RUN = Duration.ofSeconds(2);

  private static final int MOST_RUNS = 8;
  private static final Duration TIME_FOR_MOST = Duration.ofMillis(600);

  /** Three runs show which output is the usual one, so more time is given for that many. */
  private static final int FEW_RUNS = 3;

  private static final Duration TIME_FOR_FEW = Duration.ofSeconds(2);

  private PlainRuns() {}

  /** At least one run, and more as far as they are quick. */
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

  /** Whether a plain run with this outcome could not be waited for. */
  static boolean isTooLong(Outcome outcome) {
    Duration took = outcome.witness().map(Outcome.Witness::took).orElse(Duration.ZERO);
    return !outcome.printout().ending().exits()
        || took.plus(PARTIAL_RUN).compareTo(ScriptRunner.LONGEST_RUN) > 0;
  }
}
