package dev.loopspec.internal.recorder.schedules;

import dev.loopspec.internal.reference.search.Schedule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The outcomes of one script on one runtime, in the order in which they were found. An outcome is
 * what the script prints and how it ends. In a controlled run, loopspec decides the timing
 * according to a schedule. In a plain run, it does not.
 */
final class Outcomes {
  private static final int MOST = 200;
  private static final long MOST_BYTES = 100 << 20;
  private static final int BYTES_A_LINE = 400;

  /**
   * To find out which printed numbers are times, we rerun the script with a shifted clock. Those
   * runs start a day, an hour, a minute and a second later, so that every part of a printed date
   * changes.
   */
  private static final long PROBE_DATE_SHIFT_SECONDS = 90_061;

  private static final long MOST_GAIN_MS = 1L << 40;

  final List<Outcome> all = new ArrayList<>();

  /**
   * The reasons why the list of outcomes may be incomplete. They are added when two runs with the
   * same schedule give different results.
   */
  final Set<Gap> gaps = new LinkedHashSet<>();

  private final ScriptRunner runner;
  private final Map<List<String>, List<Outcome>> byLayout = new HashMap<>();
  private final Set<String> repeatedLines = new HashSet<>();
  private long bytes;

  Outcomes(ScriptRunner runner) {
    this.runner = runner;
  }

  boolean isFull() {
    return all.size() >= MOST || bytes > MOST_BYTES;
  }

  /** The outcome that a run counts as, if it has been found. */
  Optional<Outcome> covering(Printout printout) {
    return byLayout.getOrDefault(printout.layout(), List.of()).stream()
        .filter(outcome -> outcome.covers(printout))
        .findFirst();
  }

  /**
   * Records a run, and returns its outcome. If the outcome is new, the script may be run again to
   * find out which of the printed numbers vary from run to run.
   */
  Outcome add(ControlledRun run, long pauseMs, Optional<Outcome.Race> race) {
    Printout printout = run.printout().shortenedIfEndless();
    Needs needs = new Needs(pauseMs, run.slowest());
    Supplier<Outcome.Witness> witness =
        () -> new Outcome.Witness(run.replay(), needs, run.took(), Lift.of(run.report()));
    Optional<Outcome> known = covering(printout);
    if (known.isPresent()) {
      known.get().merge(printout, needs, witness);
      return known.get();
    }
    Outcome outcome = add(new Outcome(printout, Optional.of(witness.get()), race));
    bytes += (long) BYTES_A_LINE * run.report().path("ran").size();
    if (!printout.ending().equals(Ending.RUNS_ON)) {
      if (repeatedLines.addAll(printout.onTerminal()) || all.size() == 1) {
        repeat(run, outcome);
      }
      if (run.readsTheClock() && outcome.onTerminal.hasValues()) {
        probe(run.replay(), outcome);
      }
    }
    return outcome;
  }

  Outcome add(Outcome outcome) {
    all.add(outcome);
    byLayout.computeIfAbsent(outcome.printout().layout(), layout -> new ArrayList<>()).add(outcome);
    bytes +=
        outcome.printout().terminal().stream()
            .mapToLong(line -> BYTES_A_LINE + 4L * line.text().length())
            .sum();
    return outcome;
  }

  /** Whether every controlled run has failed, in ways that no plain run has shown so far. */
  boolean failOnlyUnderControl() {
    return all.stream()
        .filter(outcome -> outcome.witness().isPresent())
        .noneMatch(outcome -> outcome.printout().ending().passes() || outcome.plainRuns > 0);
  }

  /** Removes every outcome that a controlled run has produced. */
  void dropThoseFoundUnderControl() {
    all.removeIf(outcome -> outcome.witness().isPresent());
    byLayout.values().forEach(alike -> alike.retainAll(all));
  }

  private void repeat(ControlledRun run, Outcome outcome) {
    ControlledRun again = runner.run(run.replay());
    if (!outcome.covers(again.printout())) {
      gaps.add(Gap.PRINTS_OTHERWISE);
      outcome.onTerminal.addNoise(again.printout().onTerminal());
      outcome.onStdout.addNoise(again.printout().onStdout());
    } else if (!again.log().equals(run.log()) && run.loose().isEmpty()) {
      gaps.add(Gap.NOT_REPEATABLE);
    }
  }

  private void probe(Schedule schedule, Outcome outcome) {
    Printout first = runWithGain(schedule, Template.PROBE_GAIN_MS);
    if (!outcome.covers(first)) {
      Printout second = runWithGain(schedule, 2 * Template.PROBE_GAIN_MS);
      outcome.onTerminal.addTimes(first.onTerminal(), second.onTerminal());
      outcome.onStdout.addTimes(first.onStdout(), second.onStdout());
    }
  }

  private Printout runWithGain(Schedule schedule, long gainMs) {
    Schedule later =
        schedule
            .get(Keys.DATE)
            .map(date -> schedule.with(Keys.DATE, date + PROBE_DATE_SHIFT_SECONDS))
            .orElse(schedule);
    return runner.run(later.with(Keys.CLOCK_GAIN, Math.min(gainMs, MOST_GAIN_MS))).printout();
  }

  /** An outcome that can print these lines, on the terminal or on standard output. */
  Optional<Outcome> printing(List<String> lines) {
    return all.stream().filter(outcome -> canPrint(outcome, lines)).findFirst();
  }

  /**
   * Whether the outcome can print these lines. The lines may show a long duration, and a script
   * that sees so much time pass might print something else. In that case we rerun the script with a
   * clock that jumps ahead that far, and check that the run still has this outcome.
   */
  boolean canPrint(Outcome outcome, List<String> lines) {
    return !outcome.printout().ending().equals(Ending.RUNS_ON)
        && Stream.of(outcome.onTerminal, outcome.onStdout)
            .flatMapToLong(template -> template.gainFor(lines).stream())
            .anyMatch(
                gainMs ->
                    gainMs <= 2 * Template.PROBE_GAIN_MS
                        || outcome.covers(
                            runWithGain(outcome.witness().orElseThrow().schedule(), gainMs)));
  }
}
