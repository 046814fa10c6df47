package dev.loopspec.internal.conformance.verdict;

import dev.loopspec.internal.conformance.axes.Effort;
import dev.loopspec.internal.conformance.axes.HandedOver;
import dev.loopspec.internal.conformance.axes.Pairings;
import dev.loopspec.internal.conformance.options.Options;
import dev.loopspec.internal.conformance.random.RandomScenarios;
import dev.loopspec.internal.conformance.text.Names;
import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.spec.edits.Edits;
import dev.loopspec.internal.spec.play.SharedBodies;
import dev.loopspec.internal.spec.play.Thrown;
import dev.loopspec.rules.Level;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.spi.Capability;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The small cases beyond the fixtures, and the objects that are handed to the loop in them. */
final class Variations {
  private static final Conditions SHARING = Conditions.with(Conditions.Extra.SHARES_BODIES);
  private static final Conditions COLLECTING = Conditions.with(Conditions.Extra.COLLECTS_GARBAGE);
  private static final Conditions FROM_ANOTHER_LOOP =
      Conditions.with(Conditions.Extra.COMPLETES_ON_ANOTHER_LOOP);
  private static final int SHARING_ONE_IN = 8;
  private static final int MOST_SIFTED = 20_000;
  private static final int FEWEST_SLOWED_TIMERS = 4;
  private static final int MOST_SLOWING = 21;
  private static final int FAR_TIMER_ONE_IN = 7;

  private final Subject subject;
  private final List<Conditions> throwing;
  private final boolean canUnref;
  private final boolean canUseTwoLoops;
  private final Set<Conditions> avoided = new HashSet<>();
  private int count;

  Variations(Subject subject, int parallelism) {
    this.canUseTwoLoops =
        parallelism > 1
            && subject.isJava()
            && subject.onRealClock()
            && subject.capabilities().contains(Capability.IO);
    this.subject = subject;
    this.canUnref =
        subject
            .capabilities()
            .containsAll(
                Set.of(Capability.TIMEOUT, Capability.UNREF_TIMER, Capability.ENDS_WHEN_IDLE));
    this.throwing =
        Arrays.stream(Thrown.values())
            .filter(thrown -> subject.isJava() || thrown == Thrown.PLAIN)
            .map(Conditions::throwing)
            .toList();
  }

  /** The cases that are the same on every seed. Fewer scenarios than usual get fewer of them. */
  Stream<Case> directed(int scenarios) {
    List<Scenario> pairings = Pairings.all();
    return Stream.of(
            Stream.of(Case.random(HandedOver.forCollecting(subject)).under(COLLECTING))
                .limit(subject.isJava() && scenarios >= Options.SCENARIOS ? 1 : 0),
            Stream.of(Case.random(HandedOver.forCompleting()).under(FROM_ANOTHER_LOOP))
                .limit(canUseTwoLoops ? 1 : 0),
            HandedOver.oddDelays().stream().map(Case::random),
            HandedOver.forSharing().stream().map(scenario -> Case.random(scenario).under(SHARING)),
            throwing.stream()
                .skip(1)
                .flatMap(
                    conditions ->
                        HandedOver.forThrowing().stream()
                            .map(scenario -> Case.random(scenario).under(conditions))),
            IntStream.range(0, pairings.size())
                .filter(index -> (long) index * scenarios % Options.SCENARIOS < scenarios)
                .mapToObj(index -> Case.random(pairings.get(index))))
        .flatMap(Function.identity())
        .filter(one -> one.missingFrom(subject).isEmpty());
  }

  /** After a failure, more of a variation would only show the same fault under other rules. */
  void avoid(List<CaseRun> failed, Set<Rule> broken) {
    if (broken.stream().anyMatch(rule -> rule.level() == Level.MUST)) {
      avoided.add(SHARING);
    }
    failed.forEach(run -> avoided.add(run.source().conditions()));
  }

  /**
   * Random scenarios of several timers whose every time is many times as long, so that they reach
   * the coarser levels of a timing wheel. Each takes about a second.
   */
  private Stream<Case> slowed(long seed, Effort effort) {
    return RandomScenarios.of(subject.capabilities(), ~seed)
        .limit(effort.randomPrograms() * 10L)
        .filter(
            scenario ->
                scenario.callbacks().stream().filter(one -> one.kind().isTimer()).count()
                    >= FEWEST_SLOWED_TIMERS)
        .limit(effort.randomPrograms() / 2)
        .map(
            scenario ->
                Case.random(
                    Edits.slowed(scenario, Math.min(MOST_SLOWING, 1 + effort.waitMs() / 100))));
  }

  /** The random cases of a seed, made as they are needed. */
  Stream<Case> random(long seed, int count, Effort effort) {
    // Endings are rare since each costs a runtime a new process. A Java loop gets more of them.
    Stream<Scenario> endings =
        RandomScenarios.of(subject.capabilities(), seed + Integer.MAX_VALUE)
            .limit(subject.isJava() ? 2L * Math.min(count, MOST_SIFTED) : 0)
            .filter(scenario -> scenario.has(Kind.EXIT) || scenario.has(Kind.BEFORE_EXIT));
    return Stream.concat(
        Stream.concat(slowed(seed, effort), endings.map(this::varied)).toList().stream(),
        RandomScenarios.of(subject.capabilities(), seed).limit(count).map(this::varied));
  }

  private Case varied(Scenario scenario) {
    Conditions conditions =
        ++count % SHARING_ONE_IN == 0
            ? SHARING
            : scenario.has(Kind.ERROR) ? throwing.get(count % throwing.size()) : Conditions.PLAIN;
    return Case.random(
            count % FAR_TIMER_ONE_IN == 0 && canUnref ? withFarTimer(scenario) : scenario)
        .under(avoided.contains(conditions) ? Conditions.PLAIN : conditions);
  }

  /** An unref'd timer of an hour, which must change nothing. */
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
   * A saved scenario does not say how it was played, so it is played in each way, again and again.
   */
  Stream<Case> replays(Case saved, int times) {
    List<Conditions> ways =
        Stream.concat(
                throwing.stream()
                    .limit(
                        saved.scenario().handlesErrors() || saved.scenario().has(Kind.ERROR)
                            ? throwing.size()
                            : 1),
                Stream.of(SHARING))
            .collect(Collectors.toCollection(ArrayList::new));
    if (saved
        .scenario()
        .steps()
        .noneMatch(step -> step.op().hasTarget() && step.op() != Step.Op.SCHEDULE)) {
      ways.add(COLLECTING);
    }
    if (canUseTwoLoops && saved.scenario().has(Kind.SOCKET)) {
      ways.add(FROM_ANOTHER_LOOP);
    }
    return IntStream.range(0, times).mapToObj(index -> saved.under(ways.get(index % ways.size())));
  }

  /** What the script of a failure does not show. */
  static List<String> remarks(Case source) {
    Scenario scenario = source.scenario();
    if (source.conditions().thrown() != Thrown.PLAIN) {
      return List.of(
          "In this run the error was a " + source.conditions().thrown().className() + ".");
    }
    if (source.conditions().equals(COLLECTING)) {
      return List.of(
          "In this run no handle was kept, and the garbage collector ran before the main script ended.");
    }
    if (source.conditions().equals(FROM_ANOTHER_LOOP)) {
      return List.of("In this run the I/O was completed from a callback of a second loop.");
    }
    if (!source.conditions().sharesBodies()) {
      return List.of();
    }
    int[] firsts = SharedBodies.firstsOf(scenario);
    return IntStream.range(1, scenario.size())
        .boxed()
        .collect(
            Collectors.groupingBy(
                id -> firsts[id],
                TreeMap::new,
                Collectors.mapping(id -> Names.bare(scenario, id, 0), Collectors.toList())))
        .values()
        .stream()
        .filter(names -> names.size() > 1)
        .map(
            names ->
                "In this run "
                    + String.join(" and ", names)
                    + " were handed over as one and the same object.")
        .toList();
  }
}
