package dev.loopspec.internal.conformance.plan;

import dev.loopspec.internal.conformance.plan.axes.Effort;
import dev.loopspec.internal.conformance.plan.random.RandomScenarios;
import dev.loopspec.internal.conformance.plan.small.HandedOver;
import dev.loopspec.internal.conformance.plan.small.IdleWaits;
import dev.loopspec.internal.conformance.plan.small.Pairings;
import dev.loopspec.internal.conformance.plan.small.Surroundings;
import dev.loopspec.internal.conformance.plan.small.Triples;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.harness.Variation;
import dev.loopspec.internal.spec.edits.Edits;
import dev.loopspec.internal.spec.play.Thrown;
import dev.loopspec.rules.Level;
import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.spi.Capability;
import dev.loopspec.verdict.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Generates the small scenarios that are not fixtures, and chooses a variation for each. A
 * variation is a special condition of a run that the scenario does not describe, such as a garbage
 * collection or an unusual class of error.
 */
final class Variations {
  private static final int SHARING_ONE_IN = 8;
  private static final int FAR_TIMER_ONE_IN = 7;
  private static final int MOST_SIFTED = 20_000;
  private static final int FEWEST_SLOWED_TIMERS = 4;
  private static final int MOST_SLOWING = 21;
  private static final int REPLAYS_OF_A_VARIATION = 3;

  private final Subject subject;
  private final Variation usual;
  private final List<Variation> throwing;
  private final Map<Variation, List<Scenario>> surroundings;
  private final boolean canUnref;
  private final boolean canUseTwoLoops;

  Variations(Subject subject, int parallelism) {
    this.subject = subject;
    this.usual = subject.gainsFromReuse() ? Variation.Simple.REUSES_PROCESS : Variation.Simple.NONE;
    this.throwing =
        Arrays.stream(Thrown.values())
            .filter(thrown -> subject.isJava() && thrown != Thrown.PLAIN)
            .<Variation>map(Variation.Throws::new)
            .toList();
    this.surroundings = subject.isJava() ? new Surroundings(subject).all() : Map.of();
    this.canUnref =
        subject
            .capabilities()
            .containsAll(
                Set.of(Capability.TIMEOUT, Capability.UNREF_TIMER, Capability.ENDS_WHEN_IDLE));
    this.canUseTwoLoops =
        parallelism > 1
            && subject.isJava()
            && subject.onRealClock()
            && subject.capabilities().contains(Capability.IO);
  }

  /**
   * Returns the cases that combine features systematically, and do not depend on the random seed.
   * If {@code scenarios} is below the default number of random scenarios, only some of these cases
   * are returned.
   */
  Stream<Case> directed(int scenarios) {
    List<Case> cases = new ArrayList<>();
    BiConsumer<Variation, List<Scenario>> add =
        (variation, some) ->
            some.forEach(
                scenario -> cases.add(Case.of(scenario, variation, Origin.Generated.DIRECTED)));
    if (subject.isJava() && scenarios >= Settings.DEFAULT_SCENARIOS) {
      add.accept(Variation.Simple.COLLECTS_GARBAGE, List.of(HandedOver.forCollecting(subject)));
    }
    if (canUseTwoLoops) {
      add.accept(Variation.Simple.COMPLETES_ON_ANOTHER_LOOP, List.of(HandedOver.forCompleting()));
    }
    add.accept(usual, HandedOver.oddDelays());
    add.accept(Variation.Simple.SHARES_BODIES, HandedOver.forSharing());
    throwing.forEach(variation -> add.accept(variation, HandedOver.forThrowing()));
    surroundings.forEach(add);
    add.accept(usual, share(Pairings.all(), scenarios));
    add.accept(usual, share(Triples.all(), scenarios));
    return cases.stream();
  }

  private static List<Scenario> share(List<Scenario> all, int scenarios) {
    return IntStream.range(0, all.size())
        .filter(index -> (long) index * scenarios % Settings.DEFAULT_SCENARIOS < scenarios)
        .mapToObj(all::get)
        .toList();
  }

  /** Returns the cases that end with a short wait, whose lateness and CPU time are measured. */
  Stream<Case> waits() {
    List<Case> cases = new ArrayList<>();
    IdleWaits.all()
        .forEach(
            scenario -> cases.add(Case.of(scenario, Variation.Simple.NONE, Origin.Generated.WAIT)));
    if (subject.isJava()) {
      cases.add(
          Case.of(
              IdleWaits.plain(IdleWaits.DELAY_MS),
              Variation.Simple.LEAVES_INTERRUPT_FLAG,
              Origin.Generated.WAIT));
    }
    return cases.stream();
  }

  /** The case that runs one loop beside a second, sleeping loop. */
  Stream<Case> pair() {
    return canUseTwoLoops
        ? Stream.of(
            Case.of(
                HandedOver.forWaking(),
                Variation.Simple.BESIDE_A_SLEEPING_LOOP,
                Origin.Generated.DIRECTED))
        : Stream.empty();
  }

  /** Returns the random cases for the seed in the settings. They are generated lazily. */
  Stream<Case> random(Settings settings, Effort effort, Hindsight hindsight) {
    // Stop using a variation once a run has failed under it. Further runs would only report the
    // same fault under other rules.
    Set<Variation> avoided = new HashSet<>(hindsight.failedVariations());
    if (hindsight.broken().stream().anyMatch(rule -> rule.level() == Level.MUST)) {
      avoided.add(Variation.Simple.SHARES_BODIES);
    }
    AtomicInteger count = new AtomicInteger();
    Function<Scenario, Case> varied =
        scenario -> varied(scenario, count.incrementAndGet(), avoided);
    // Random scenarios rarely exit or crash, because a JavaScript runtime needs a new process after
    // each one that does. A Java loop has no such cost. So for a Java loop, generate extra
    // scenarios and keep those that have an 'exit' or 'beforeExit' handler.
    Stream<Scenario> endings =
        RandomScenarios.of(subject.capabilities(), settings.getSeed() + Integer.MAX_VALUE)
            .limit(subject.isJava() ? 2L * Math.min(settings.getScenarios(), MOST_SIFTED) : 0)
            .filter(scenario -> scenario.has(Kind.EXIT) || scenario.has(Kind.BEFORE_EXIT));
    return Stream.concat(
        Stream.concat(slowed(settings.getSeed(), effort), endings.map(varied)),
        RandomScenarios.of(subject.capabilities(), settings.getSeed())
            .limit(settings.getScenarios())
            .map(varied));
  }

  /**
   * Random scenarios with several timers, and with all their delays multiplied. A loop may keep its
   * timers in a timing wheel with several levels, and only long delays test the coarser levels.
   * Each scenario takes about a second.
   */
  private Stream<Case> slowed(long seed, Effort effort) {
    return RandomScenarios.of(subject.capabilities(), ~seed)
        .limit(effort.randomPrograms() * 10L)
        .filter(
            scenario ->
                scenario.callbacks().stream().filter(one -> one.kind().isTimer()).count()
                    >= FEWEST_SLOWED_TIMERS)
        .limit(effort.randomPrograms() / 2)
        .map(scenario -> Edits.slowed(scenario, Math.min(MOST_SLOWING, 1 + effort.waitMs() / 100)))
        .map(scenario -> Case.of(scenario, usual, Origin.Generated.RANDOM));
  }

  private Case varied(Scenario scenario, int number, Set<Variation> avoided) {
    int error = number % (throwing.size() + 1);
    Variation variation = usual;
    if (number % SHARING_ONE_IN == 0) {
      variation = Variation.Simple.SHARES_BODIES;
    } else if (error > 0 && scenario.has(Kind.ERROR)) {
      variation = throwing.get(error - 1);
    }
    return Case.of(
        number % FAR_TIMER_ONE_IN == 0 && canUnref ? withFarTimer(scenario) : scenario,
        avoided.contains(variation) ? usual : variation,
        Origin.Generated.RANDOM);
  }

  /** Adds an unref'd timer of an hour, which must have no effect on the run. */
  private static Scenario withFarTimer(Scenario scenario) {
    List<Callback> callbacks = new ArrayList<>(scenario.callbacks());
    Stream<Step> arming =
        Stream.of(Step.Op.SCHEDULE, Step.Op.UNREF).map(op -> Step.of(op, scenario.size()));
    callbacks.set(
        0, scenario.callback(0).mapRuns(steps -> Stream.concat(arming, steps.stream()).toList()));
    callbacks.add(new Callback(Kind.TIMEOUT, Duration.ofHours(1).toMillis(), List.of()));
    return Edits.labelled(scenario.with(callbacks));
  }

  /**
   * Returns the cases for replaying a scenario that an earlier failure saved. The file does not say
   * under which variation the scenario failed. So the scenario is run many times with no variation,
   * and a few times under each variation that applies to it.
   */
  Stream<Case> replays(Case saved, int times) {
    Scenario scenario = saved.program().scenario();
    List<Variation> ways = new ArrayList<>(surroundings.keySet());
    ways.add(Variation.Simple.SHARES_BODIES);
    if (scenario.handlesErrors() || scenario.has(Kind.ERROR)) {
      ways.addAll(throwing);
    }
    if (scenario
        .steps()
        .noneMatch(step -> step.op().hasTarget() && step.op() != Step.Op.SCHEDULE)) {
      ways.add(Variation.Simple.COLLECTS_GARBAGE);
    }
    if (canUseTwoLoops && scenario.has(Kind.SOCKET)) {
      ways.add(Variation.Simple.COMPLETES_ON_ANOTHER_LOOP);
      ways.add(Variation.Simple.BESIDE_A_SLEEPING_LOOP);
    }
    return Stream.concat(
        Collections.nCopies(times, saved).stream(),
        ways.stream()
            .flatMap(
                way -> Collections.nCopies(REPLAYS_OF_A_VARIATION, saved.under(way)).stream()));
  }
}
