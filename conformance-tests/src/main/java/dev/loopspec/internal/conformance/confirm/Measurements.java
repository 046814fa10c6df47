package dev.loopspec.internal.conformance.confirm;

import dev.loopspec.internal.conformance.evidence.Evidence;
import dev.loopspec.internal.conformance.evidence.Failure;
import dev.loopspec.internal.conformance.evidence.Reading;
import dev.loopspec.internal.conformance.evidence.Run;
import dev.loopspec.internal.conformance.plan.Batch;
import dev.loopspec.internal.conformance.plan.Case;
import dev.loopspec.internal.conformance.plan.Origin;
import dev.loopspec.internal.conformance.plan.Plan;
import dev.loopspec.internal.conformance.plan.Wave;
import dev.loopspec.internal.conformance.plan.small.IdleWaits;
import dev.loopspec.internal.conformance.play.Runner;
import dev.loopspec.internal.conformance.programs.SmallProgram;
import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.harness.Patience;
import dev.loopspec.internal.harness.Variation;
import dev.loopspec.internal.spec.edits.Edits;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Measures two things that the order of callbacks cannot show: whether a waiting loop sleeps, and
 * whether it wakes up on time.
 */
final class Measurements {
  private static final int BAD_TRIES = 25;
  private static final int MOST_TRIES = 100;

  /**
   * A wait longer than this is measured fewer times, and on several loops at once. Otherwise the
   * measurements would take minutes.
   */
  private static final Duration LONG_WAIT = Duration.ofMillis(300);

  private static final int BAD_LONG_TRIES = 6;
  private static final int LONG_TRIES_AT_ONCE = 8;
  private static final int MOST_LONG_TRIES = 16;

  /**
   * To confirm that a loop computes its wait from an outdated clock reading, every delay and every
   * slow callback in the scenario is made this many times longer.
   */
  private static final int SLOWING = 10;

  /**
   * A single late wake-up may be caused by the machine, so the loop is blamed only after this many
   * late wake-ups.
   */
  private static final int FEWEST_OVERSLEEPS = 3;

  private record Try(Run run, LastWait lastWait, boolean wasCalm) {}

  private final Plan plan;
  private final Runner runner;

  /** The runs that broke a rule while they were being measured. */
  private final List<Run> failing = Collections.synchronizedList(new ArrayList<>());

  Measurements(Plan plan, Runner runner) {
    this.plan = plan;
    this.runner = runner;
  }

  /**
   * Measures again the waits that looked too late or too CPU-heavy in the given runs, and returns
   * the results. In the last part of a check ({@link Wave#WAITS}) it also measures the fixtures of
   * the two timing rules.
   */
  Evidence of(Batch batch, List<Run> runs) {
    List<Run> waits =
        runs.stream().filter(run -> run.source().origin() == Origin.Generated.WAIT).toList();
    List<Reading> readings = new ArrayList<>();
    for (Gauge gauge : List.of(Gauge.CPU_TIME, Gauge.LATENESS)) {
      Optional<Reading> ofFixtures =
          batch.wave() == Wave.WAITS ? ofFixtures(gauge) : Optional.empty();
      ofFixtures.ifPresent(readings::add);
      if (ofFixtures.flatMap(Reading::failure).isEmpty()) {
        firstFailure(
                suspects(gauge, waits).stream()
                    .filter(one -> Controls.canMeasure(gauge.rule()))
                    .map(one -> measure(gauge, one)))
            .ifPresent(readings::add);
      }
    }
    firstFailure(
            suspects(Gauge.LATENESS, waits).stream()
                .map(this::staleClock)
                .flatMap(Optional::stream))
        .ifPresent(readings::add);
    oversleeping(runs).ifPresent(readings::add);
    return Evidence.ofReadings(readings)
        .plus(Evidence.of(failing.stream().filter(run -> !run.passes(batch.broken())).toList()));
  }

  private static Optional<Reading> firstFailure(Stream<Reading> readings) {
    return readings.filter(reading -> reading.failure().isPresent()).findFirst();
  }

  private Optional<Reading> ofFixtures(Gauge gauge) {
    Rule rule = gauge.rule();
    List<Case> fixtures = plan.playableFor(rule);
    if (fixtures.isEmpty()) {
      return Optional.empty();
    }
    if (!plan.subject().onRealClock()) {
      return Optional.of(Reading.prevented(rule, "the loop runs on a virtual clock"));
    }
    if (!Controls.canMeasure(rule)) {
      return Optional.of(Reading.prevented(rule, "the clocks of this system are too coarse"));
    }
    Reading worst = Reading.held(rule);
    for (int index = 0; index < fixtures.size() && worst.failure().isEmpty(); index++) {
      Reading reading = measure(gauge, fixtures.get(index));
      worst = reading.equals(Reading.held(rule)) ? worst : reading;
    }
    return Optional.of(worst);
  }

  /** The scenarios whose wait was too late, or used too much CPU time, in every run so far. */
  private static List<Case> suspects(Gauge gauge, List<Run> waits) {
    Map<Case, Boolean> tooMuch = new LinkedHashMap<>();
    for (Run run : waits) {
      LastWait.of(run.trace())
          .ifPresent(
              wait -> tooMuch.merge(run.source(), gauge.isTooMuch(run, wait), Boolean::logicalAnd));
    }
    tooMuch.values().removeIf(Boolean.FALSE::equals);
    return List.copyOf(tooMuch.keySet());
  }

  /**
   * Detects a loop that computes its wait from an old reading of the clock. Such a loop is late by
   * as long as the previous callback took. If the loop is just as late after a quick callback, it
   * merely wakes late, which breaks {@code poll.wakes-on-time} instead.
   */
  private Optional<Reading> staleClock(Case wait) {
    Scenario slowed = Edits.slowed(wait.program().scenario(), SLOWING);
    Scenario quick =
        slowed.with(
            slowed.callbacks().stream()
                .map(
                    callback ->
                        callback.mapRuns(
                            steps ->
                                steps.stream().filter(step -> step.op() != Step.Op.BLOCK).toList()))
                .toList());
    // Skip scenarios with an interval, because there the lateness can have another cause. A loop
    // may wrongly count the interval's period from the end of its slow callback, which breaks a
    // different rule.
    if (quick.equals(slowed) || slowed.has(Kind.INTERVAL) || isOnTimeOnce(wait)) {
      return Optional.empty();
    }
    return Optional.of(measure(Gauge.STALE_CLOCK, wait.with(new SmallProgram(slowed))))
        .filter(
            reading ->
                reading.failure().isPresent()
                    && measure(Gauge.STALE_CLOCK, wait.with(new SmallProgram(quick)))
                        .failure()
                        .isEmpty());
  }

  /**
   * Runs the scenario once, and returns whether its timer was less than 15 ms late. A loop that
   * uses an outdated clock reading would be 20 ms late. This quick test spares most loops the slow
   * measurement.
   */
  private boolean isOnTimeOnce(Case wait) {
    return runner
        .play(wait)
        .flatMap(run -> LastWait.of(run.trace()))
        .filter(last -> last.late() < IdleWaits.BUSY_MS * Controls.MS * 3 / 4)
        .isPresent();
  }

  private Reading measure(Gauge gauge, Case one) {
    Duration delay = Patience.longestDelay(one.program().scenario());
    boolean isLong = delay.compareTo(LONG_WAIT) > 0;
    int badNeeded = isLong ? BAD_LONG_TRIES : BAD_TRIES;
    int atOnce = isLong ? Math.min(LONG_TRIES_AT_ONCE, runner.lanes().limit()) : 1;
    Tally tally = new Tally(gauge);
    for (int tries = 0; tries < (isLong ? MOST_LONG_TRIES : MOST_TRIES); tries += atOnce) {
      List<Try> finished =
          runner
              .lanes()
              .map(Collections.nCopies(atOnce, one).stream(), same -> tryOnce(gauge, same, delay));
      List<Try> round =
          finished.stream().filter(next -> gauge.cost(next.run, next.lastWait) >= 0).toList();
      if (round.isEmpty()) {
        return Reading.prevented(
            gauge.rule(),
            finished.isEmpty()
                ? "the test of how the loop waits did not finish; fix any other failures first"
                : "the loop's CPU time cannot be read; a JavaScript engine needs process.cpuUsage for that");
      }
      for (Try next : round) {
        if (gauge.isTooMuch(next.run, next.lastWait)) {
          tally.addTooHigh(gauge.cost(next.run, next.lastWait), next.wasCalm);
        } else {
          tally.addGood(next.wasCalm);
        }
        if (tally.passes()) {
          return Reading.held(gauge.rule());
        }
      }
      if (tally.bad() >= badNeeded) {
        if (tally.wasEverPunctual()
            || gauge.loadExplains(tally.leastCost(), Controls::schedulingDelay)) {
          break;
        }
        Try shown = round.get(round.size() - 1);
        String what = gauge.describe(tally.leastCost(), tally.bad());
        return Reading.failed(
            new Failure.Measured(gauge.rule(), shown.run, shown.lastWait.event(), what));
      }
    }
    return Reading.prevented(
        gauge.rule(),
        tally.wasEverPunctual()
            ? "the loop was late in most tries but not in all, which a busy machine can cause; check again when it is idle"
            : "the machine was too busy in every attempt; check again when it is idle");
  }

  private Optional<Try> tryOnce(Gauge gauge, Case one, Duration delay) {
    CompletableFuture<Boolean> control = gauge.control(delay.toNanos());
    boolean countsThreads = gauge == Gauge.CPU_TIME && one.conditions().equals(Conditions.PLAIN);
    Optional<Run> played =
        runner.play(countsThreads ? one.under(Variation.Simple.COUNTS_OTHER_THREADS) : one);
    played.filter(run -> !run.conforms()).ifPresent(failing::add);
    boolean wasCalm = control.join();
    return played.flatMap(run -> LastWait.of(run.trace()).map(wait -> new Try(run, wait, wasCalm)));
  }

  /**
   * Detects a loop that misses wake-ups from other threads, and finds the completed I/O only
   * because its wait has a timeout.
   */
  private static Optional<Reading> oversleeping(List<Run> runs) {
    int times = runs.stream().mapToInt(run -> run.seen().oversleeps()).sum();
    if (times < FEWEST_OVERSLEEPS) {
      return Optional.empty();
    }
    Run run = Collections.max(runs, Comparator.comparingInt(one -> one.seen().oversleeps()));
    List<Event> events = run.trace().events();
    return IntStream.range(1, events.size())
        .filter(index -> events.get(index).isBegin())
        .boxed()
        .max(
            Comparator.comparingLong(
                index -> events.get(index).from() - events.get(index - 1).to()))
        .map(
            latest ->
                Reading.failed(
                    new Failure.Measured(
                        Gauge.LATENESS.rule(),
                        run,
                        latest,
                        "on "
                            + times
                            + " occasions, the loop was still asleep 50 ms after its I/O had completed")));
  }
}
