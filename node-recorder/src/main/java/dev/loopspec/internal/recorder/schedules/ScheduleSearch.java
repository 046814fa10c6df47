package dev.loopspec.internal.recorder.schedules;

import dev.loopspec.internal.fixtures.BadInputException;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Runs a script under one schedule after another, the simplest first. */
final class ScheduleSearch {
  /** A search that cannot end in a complete list stops after so many runs. */
  private static final int MOST_LOOSE_RUNS = 60;

  private static final int RANDOM_SEEDS = 5;
  private static final int MOST_OPEN = 50_000;

  /**
   * What a search is after.
   *
   * @param mostPause the pause that a schedule may need
   * @param lines if one output is wanted, its essence
   * @param accepts what else the wanted outcome must be
   */
  record Goal(long mostPause, Optional<List<String>> lines, Predicate<Outcome> accepts) {}

  private record Open(Departure departure, Optional<Outcome> from, int agreed, int number) {}

  /** Why the search has not shown all. */
  final Set<Gap> incomplete = new LinkedHashSet<>();

  private final ScriptRunner runner;
  private final Outcomes outcomes;
  private final Goal goal;
  private final BooleanSupplier mayGoOn;
  private final Consumer<ControlledRun> onRun;
  private final Queue<Open> open =
      new PriorityQueue<>(
          Comparator.comparingInt((Open one) -> -one.agreed)
              .thenComparingInt(one -> one.departure.count())
              .thenComparingLong(one -> one.departure.pause())
              .thenComparingInt(Open::number));
  private int offered;
  private int runs;
  private boolean isLoose;

  ScheduleSearch(
      ScriptRunner runner,
      Outcomes outcomes,
      Goal goal,
      BooleanSupplier mayGoOn,
      Consumer<ControlledRun> onRun) {
    this.runner = runner;
    this.outcomes = outcomes;
    this.goal = goal;
    this.mayGoOn = mayGoOn;
    this.onRun = onRun;
  }

  /** The wanted outcome, once it has been found. */
  Optional<Outcome> found() {
    return goal.lines.flatMap(lines -> outcomes.printing(lines, goal.accepts));
  }

  /** Searches until it has ended, has found what is wanted, or must stop. */
  void run(Schedule start) {
    Departure first = Departure.first(start, "");
    ControlledRun run = runner.run(first.schedule());
    Outcome usual = take(new Open(first, Optional.empty(), 0, 0), run);
    if (!isLoose && found().isEmpty()) {
      checkRepeats(run, usual);
    }
    for (int seed = 1; seed <= RANDOM_SEEDS && run.usesRandomNumbers(); seed++) {
      offer(
          Departure.first(start.with(Schedule.RANDOM_SEED, seed), "which random numbers come"),
          usual,
          0);
    }
    while (!open.isEmpty() && found().isEmpty() && canGoOn()) {
      Open next = open.remove();
      try {
        take(next, runner.run(next.departure.schedule()));
      } catch (BadInputException endless) {
        incomplete.add(
            Gap.of(
                "does not end under the schedule "
                    + next.departure.schedule().only(key -> !key.matches("[dn]"))));
        return;
      }
    }
  }

  private boolean canGoOn() {
    if (goal.lines.isEmpty() && outcomes.isFull()) {
      incomplete.add(Gap.of("has too many orders to list them all"));
      return false;
    }
    return hasTime() && !(isLoose && runs >= MOST_LOOSE_RUNS);
  }

  private boolean hasTime() {
    if (!mayGoOn.getAsBoolean() || open.size() > MOST_OPEN) {
      incomplete.add(Gap.OUT_OF_TIME);
      return false;
    }
    return true;
  }

  private void checkRepeats(ControlledRun run, Outcome outcome) {
    ControlledRun again = runner.run(run.replay());
    if (!again.printout().key().equals(run.printout().key())) {
      incomplete.add(Gap.PRINTS_OTHERWISE);
      isLoose = true;
      outcomes.mayVary = true;
      outcomes.add(
          again, 0, Optional.of(new Outcome.Race(outcome, "something that is not under control")));
    } else if (!again.report().path("log").equals(run.report().path("log"))) {
      incomplete.add(Gap.of(Departures.NOT_REPEATABLE));
      isLoose = true;
    }
  }

  private Outcome take(Open taken, ControlledRun run) {
    runs++;
    onRun.accept(run);
    Departures departures =
        new Departures(taken.departure, run.report().path("log"), goal.mostPause, this::hasTime);
    Outcome outcome =
        outcomes.add(
            run,
            departures.pause(),
            taken.from.map(other -> new Outcome.Race(other, taken.departure.race())));
    run.loose().forEach(text -> incomplete.add(Gap.of(text)));
    run.untried().forEach(text -> incomplete.add(Gap.of(text)));
    isLoose |= !run.loose().isEmpty() || !run.untried().isEmpty();
    if (!isLoose) {
      departures.gaps.forEach(text -> incomplete.add(Gap.of(text)));
    }
    Schedule given = run.given();
    if (run.report().path("contested").asBoolean()
        && !given.items().containsKey(Schedule.LATE_FILES)) {
      // So far requests have executed as they were made. That search is a part of the one that
      // starts here.
      open.clear();
      offer(
          Departure.first(
              given.only(key -> key.length() == 1).with(Schedule.LATE_FILES, 1),
              "when requests on one file execute"),
          outcome,
          0);
      return outcome;
    }
    Agreement agreement =
        goal.lines
            .map(lines -> Agreement.of(run.printout(), lines, outcomes.mayVary))
            .orElse(Agreement.NOTHING_WANTED);
    departures.found.stream()
        .filter(departure -> departure.run() <= agreement.firstWrongRun())
        .forEach(departure -> offer(departure, outcome, agreement.lines()));
    return outcome;
  }

  private void offer(Departure departure, Outcome from, int agreed) {
    open.add(new Open(departure, Optional.of(from), agreed, offered++));
  }
}
