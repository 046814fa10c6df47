package dev.loopspec.internal.recorder.schedules;

import dev.loopspec.internal.reference.search.Frontier;
import dev.loopspec.internal.reference.search.Schedule;
import dev.loopspec.internal.reference.story.Operation;
import dev.loopspec.internal.reference.story.Story;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Runs a script under one schedule after another, the simplest first, to find its possible outputs.
 * A schedule lists the choices and timings of one run, including any pauses, in which the thread
 * does not run.
 */
final class ScheduleSearch {
  /**
   * Once we know that the search cannot find every output, it stops after this many runs in total.
   */
  private static final int MOST_RUNS_IF_INCOMPLETE = 60;

  private static final Gap STOPPED_EARLY =
      new Gap(
          "was tried under only "
              + MOST_RUNS_IF_INCOMPLETE
              + " schedules, since the list could not be complete anyway");
  private static final int SEEDS_FOR_A_LIST = 5;
  private static final int MOST_OPEN = 50_000;

  /**
   * What a search is looking for: either every output, or one particular output.
   *
   * @param mostPause the limit on the total pause in a schedule, in milliseconds
   * @param lines the normalised lines, if the search is for one particular output
   * @param isReachedBy whether an outcome is the wanted one
   */
  record Goal(long mostPause, Optional<List<String>> lines, Predicate<Outcome> isReachedBy) {
    static Goal everyOutput(Duration pause) {
      return new Goal(pause.toMillis(), Optional.empty(), outcome -> false);
    }

    static Goal output(List<String> lines, Predicate<Outcome> isReachedBy) {
      return new Goal(Long.MAX_VALUE, Optional.of(lines), isReachedBy);
    }
  }

  /** A run that has been made, and what happened in it. */
  private record Made(Outcome outcome, List<Operation> operations) {}

  /**
   * A run that has yet to be made.
   *
   * @param from the earlier run from which this run's schedule was derived
   * @param agreed how many of the wanted lines the earlier run printed
   */
  private record Open(Departure departure, Optional<Made> from, int agreed, int number)
      implements Frontier.Fork {
    @Override
    public int count() {
      return departure.count();
    }

    @Override
    public long pause() {
      return departure.pause();
    }
  }

  /** The reasons why the search may have missed an outcome. */
  final Set<Gap> gaps = new LinkedHashSet<>();

  private final Function<Schedule, ControlledRun> runner;
  private final Outcomes outcomes;
  private final Goal goal;
  private final BooleanSupplier mayGoOn;
  private final Frontier<Open> frontier;
  private final Set<Schedule> offered = new HashSet<>();
  private final Set<Outcome> examined = new HashSet<>();
  private Optional<Outcome> found = Optional.empty();
  private int runs;
  private boolean cannotBeComplete;

  ScheduleSearch(
      Function<Schedule, ControlledRun> runner,
      Outcomes outcomes,
      Goal goal,
      BooleanSupplier mayGoOn) {
    this.runner = runner;
    this.outcomes = outcomes;
    this.goal = goal;
    this.mayGoOn = mayGoOn;
    this.frontier =
        new Frontier<>(
            goal.mostPause,
            MOST_OPEN,
            Comparator.comparingInt((Open one) -> -one.agreed)
                .thenComparing(Frontier.simplestFirst())
                .thenComparingInt(Open::number));
  }

  /**
   * Searches until every schedule has been run, the wanted outcome has been found, or a limit is
   * reached.
   *
   * @return the wanted outcome, if it was found
   */
  Optional<Outcome> run(Schedule start) {
    offer(Departure.first(start, ""), Optional.empty(), 0);
    Frontier.End end =
        frontier.search(
            () -> runs == 0 || hasBudget(),
            next -> {
              take(next, runner.apply(next.departure.schedule()));
              return found.isEmpty();
            });
    if (end == Frontier.End.OVERFLOWED) {
      gaps.add(Gap.TOO_MANY_SCHEDULES);
    }
    return found;
  }

  private boolean hasBudget() {
    if (goal.lines.isEmpty() && outcomes.isFull()) {
      gaps.add(Gap.TOO_MANY_OUTPUTS);
      return false;
    }
    if (cannotBeComplete && runs >= MOST_RUNS_IF_INCOMPLETE) {
      gaps.add(STOPPED_EARLY);
      return false;
    }
    return hasTime();
  }

  private boolean hasTime() {
    boolean hasTime = mayGoOn.getAsBoolean();
    if (!hasTime) {
      gaps.add(Gap.OUT_OF_TIME);
    }
    return hasTime;
  }

  private void take(Open taken, ControlledRun run) {
    runs++;
    Departures departures =
        new Departures(taken.departure, run.log(), goal.mostPause, this::hasTime);
    List<Operation> operations = Operations.of(run);
    Outcome outcome =
        outcomes.add(
            run,
            run.report().isMissingNode() ? taken.pause() : departures.pause(),
            taken.from.map(
                other ->
                    new Outcome.Race(
                        other.outcome,
                        taken.departure.race(),
                        Story.atFirstDifference(other.operations, operations))));
    Optional<Made> made = Optional.of(new Made(outcome, operations));
    // An outcome is normally checked against the goal only once. An outcome that prints durations
    // is checked again. It may have been rejected because the wanted durations were shorter than
    // any seen so far, and this run may have shown shorter ones.
    if ((examined.add(outcome) || outcome.varies()) && goal.isReachedBy.test(outcome)) {
      found = Optional.of(outcome);
    }
    noteGaps(run, departures);
    Agreement agreement =
        goal.lines
            .map(lines -> Agreement.of(run.printout(), lines, outcome.varies()))
            .orElse(Agreement.NOTHING_WANTED);
    departures.found.stream()
        .filter(departure -> departure.run() <= agreement.firstWrongRun())
        .forEach(departure -> offer(departure, made, agreement.lines()));
    if (run.usesRandomNumbers() && run.given().get(Keys.RANDOM_SEED).isEmpty()) {
      int seeds = goal.lines.isEmpty() ? SEEDS_FOR_A_LIST : MOST_RUNS_IF_INCOMPLETE;
      Schedule start = run.given().only(Keys::holdsForAWholeRun);
      for (int seed = 1; seed <= seeds; seed++) {
        offer(
            Departure.first(
                start.with(Keys.RANDOM_SEED, seed), "which random numbers the script gets"),
            made,
            agreement.lines());
      }
    }
  }

  private void noteGaps(ControlledRun run, Departures departures) {
    List<Gap> lasting =
        Stream.concat(
                Stream.concat(run.loose().stream(), run.untried().stream()).map(Gap::new),
                outcomes.gaps.stream())
            .toList();
    gaps.addAll(lasting);
    cannotBeComplete |= !lasting.isEmpty();
    if (run.printout().ending().equals(Ending.RUNS_ON)) {
      gaps.add(Gap.RUNS_ON);
    } else if (!cannotBeComplete) {
      gaps.addAll(departures.gaps);
    }
  }

  /**
   * Queues a schedule, unless it has been queued before. Duplicates arise because several runs can
   * find the same race between two requests.
   */
  private void offer(Departure departure, Optional<Made> from, int agreed) {
    if (offered.add(departure.schedule())) {
      frontier.offer(new Open(departure, from, agreed, offered.size()));
    }
  }
}
