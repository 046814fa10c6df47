package dev.loopspec.internal.conformance.verdict;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.conformance.axes.Axis;
import dev.loopspec.internal.conformance.axes.Effort;
import dev.loopspec.internal.conformance.axes.IdleWaits;
import dev.loopspec.internal.conformance.axes.Probes;
import dev.loopspec.internal.conformance.axes.Reach;
import dev.loopspec.internal.conformance.options.Options;
import dev.loopspec.internal.fixtures.StoredFixture;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.spec.check.Blame;
import dev.loopspec.internal.spec.check.Checker;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.rules.Level;
import dev.loopspec.rules.Rule;
import dev.loopspec.spi.Capability;
import dev.loopspec.verdict.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks a subject against the spec. Every way in ends up here. */
public final class Kit {
  /** No seed replays timing, so a saved scenario is given many chances to fail again. */
  private static final int REPLAYS = 30;

  private static final int MOST_FAILING_KEPT = 500;
  private static final Set<Capability> QUEUES =
      Collections.unmodifiableSet(
          EnumSet.of(
              Capability.TIMEOUT,
              Capability.IMMEDIATE,
              Capability.TICK,
              Capability.MICROTASK,
              Capability.PROMISES,
              Capability.IO,
              Capability.BACKGROUND_IO,
              Capability.PENDING,
              Capability.CLOSE));

  private final Subject subject;
  private final Options settings;
  private final Plan plan;
  private final CasePlayer player;
  private final List<Case> bundled;
  private final FixtureRuns fixtureRuns;
  private final List<CaseRun> ownRuns;
  private final List<CaseRun> failing;
  private final Set<Rule> broken;
  private final ScriptRuns scriptRuns;
  private final ProbeRuns probeRuns;
  private final Optional<LongWait> longWait;
  private final List<CaseRun> idleWaits;

  /** The evidence for the rules that no small scenario shows to be broken. */
  private final Map<Rule, Failure> brokenFurtherOut;

  /** Plays all that the plan asks for. */
  private Kit(Subject subject, Options settings, Plan plan, CasePlayer player) {
    this.subject = subject;
    this.settings = settings;
    this.plan = plan;
    this.player = player;
    this.bundled = plan.bundled().stream().flatMap(stored -> Case.of(stored, subject)).toList();
    this.fixtureRuns = new FixtureRuns(playable(bundled.stream()), player);
    Variations variations = new Variations(subject, player.parallelism());
    this.ownRuns =
        player.playAll(
            playable(
                plan.own().stream()
                    .flatMap(stored -> Case.of(stored, subject))
                    .flatMap(
                        one ->
                            settings.replay.isPresent()
                                ? variations.replays(one, REPLAYS)
                                : Stream.of(one))),
            run -> true);
    this.scriptRuns =
        new ScriptRuns(
            subject,
            fixtureRuns.all().stream().filter(this::isWorthAScript).toList(),
            ownRuns,
            player);
    List<CaseRun> others = new ArrayList<>(ownRuns);
    Set<Rule> byFixtures = BrokenRules.of(fixtureRuns.all(), others, settings.knownBroken);
    Set<Rule> sofar =
        plan.axes().isEmpty()
            ? byFixtures
            : playMore(
                variations.directed(settings.scenarioCount()).toList().stream(),
                byFixtures,
                others);
    variations.avoid(others, sofar);
    Effort effort = Effort.of(settings, subject);
    this.probeRuns =
        new ProbeRuns(
            Probes.of(subject, plan.axes(), effort, settings.seed),
            effort,
            sofar,
            settings.knownBroken,
            player);
    this.longWait =
        plan.axes().contains(Axis.TIME)
                && effort.waitMs() > 0
                && subject.onRealClock()
                && subject.capabilities().contains(Capability.TIMEOUT)
            ? Optional.of(new LongWait(effort.waitMs() * 4 / 5 + 1, player))
            : Optional.empty();
    this.broken =
        plan.whole()
            ? playMore(
                variations.random(settings.seed, settings.scenarioCount(), effort), sofar, others)
            : sofar;
    this.failing =
        Stream.concat(fixtureRuns.all().stream(), others.stream())
            .filter(run -> !run.conforms())
            .toList();
    this.brokenFurtherOut =
        probeRuns.finish(
            broken.stream().filter(rule -> !sofar.contains(rule)).collect(Collectors.toSet()));
    scriptRuns
        .failures()
        .forEach(
            failure -> {
              if (!broken.contains(failure.rule())) {
                brokenFurtherOut.putIfAbsent(failure.rule(), failure);
              }
            });
    this.idleWaits =
        longWait.isEmpty()
            ? List.of()
            : player.playAll(playable(IdleWaits.all().stream().map(Case::random)), run -> true);
  }

  /** Checks a subject. */
  public static Verdict check(Subject subject, Settings settings) {
    return check(() -> subject, settings, played -> {});
  }

  /**
   * Makes a subject, checks it and closes it, and tells from any thread how many scenarios have
   * been played.
   *
   * @throws OutOfMemoryError if memory runs out, on any thread
   */
  public static Verdict check(Supplier<Subject> subjects, Settings settings, IntConsumer progress) {
    Options options = settings.options();
    Plan plan = Plan.of(options);
    AtomicReference<String> name = new AtomicReference<>("The loop");
    AtomicInteger played = new AtomicInteger();
    IntConsumer told =
        options.thorough ? progress.andThen(new ProgressLines(System.err)) : progress;
    return JvmGuard.run(
        () -> {
          try (Subject subject = subjects.get();
              CasePlayer player =
                  new CasePlayer(
                      subject,
                      options.parallelism.orElse(subject.parallelism()),
                      () -> told.accept(played.incrementAndGet()))) {
            name.set(subject.name());
            return new Kit(subject, options, plan, player).run();
          }
        },
        fault ->
            new Verdict(
                requireNonNull(name.get()),
                played.get(),
                List.of(),
                List.of(),
                List.of(),
                List.of(fault),
                false,
                new Reach(),
                List.of()));
  }

  /**
   * Fewer scenarios than usual get fewer of the scripts that do little but what their scenarios do.
   */
  private boolean isWorthAScript(CaseRun run) {
    String id = requireNonNull(run.source().fixture()).id();
    return !plan.whole()
        || id.matches("(promises\\.|programs/).*")
        || Math.floorMod(id.hashCode(), Options.SCENARIOS) < settings.scenarioCount();
  }

  private List<Case> playable(Stream<Case> cases) {
    return cases.filter(one -> one.missingFrom(subject).isEmpty()).toList();
  }

  /**
   * Plays cases, adds to the failing runs those that these rules do not account for, and returns
   * the rules that are then broken. A run that only differs never crowds out one that fails.
   */
  private Set<Rule> playMore(Stream<Case> cases, Set<Rule> waived, List<CaseRun> others) {
    Set<Rule> lenient = Rulebook.withEveryShould(waived);
    lenient.addAll(settings.knownBroken);
    AtomicInteger mild = new AtomicInteger();
    AtomicInteger grave = new AtomicInteger();
    List<CaseRun> unaccounted =
        player.screenAll(
            cases.iterator(),
            run -> !run.passes(waived),
            run -> (run.passes(lenient) ? mild : grave).incrementAndGet() <= MOST_FAILING_KEPT);
    return others.addAll(unaccounted)
        ? BrokenRules.of(fixtureRuns.all(), others, settings.knownBroken)
        : waived;
  }

  private Verdict run() {
    List<Rule> likeliestFirst =
        Stream.concat(
                BrokenRules.byLikelihood(broken, failing).stream(),
                brokenFurtherOut.keySet().stream())
            .distinct()
            .sorted(Comparator.comparing(Rule::level))
            .toList();
    List<Verdict.RuleResult> rules =
        Rulebook.all().stream()
            .filter(
                rule ->
                    plan.whole()
                        || broken.contains(rule)
                        || brokenFurtherOut.containsKey(rule)
                        || bundled.stream().anyMatch(one -> one.isFor(rule)))
            .map(this::resultOf)
            .toList();
    return new Verdict(
        subject.name(),
        player.played(),
        rules,
        likeliestFirst,
        plan.own().stream().map(this::resultOf).toList(),
        faults(),
        rules.stream()
            .anyMatch(
                result ->
                    result.status() == Status.INCONCLUSIVE
                        && !fixtureRuns.areSpoilt(result.rule())),
        probeRuns.reach(),
        notes());
  }

  private List<String> faults() {
    List<String> faults = new ArrayList<>(scriptRuns.faults());
    Set<Capability> missing = EnumSet.range(Capability.TIMEOUT, Capability.EXIT);
    missing.removeAll(subject.capabilities());
    if (settings.requireAll && !missing.isEmpty()) {
      faults.add("every capability is required, but it lacks " + missing);
    }
    if (Collections.disjoint(subject.capabilities(), QUEUES)
        && !subject
            .capabilities()
            .containsAll(Set.of(Capability.INTERVAL, Capability.CANCEL_TIMER))) {
      faults.add(
          "nothing was checked, since it has no way to queue a callback. Its capabilities are "
              + subject.capabilities()
              + "; it needs one of "
              + QUEUES);
    }
    return faults;
  }

  private Verdict.RuleResult resultOf(Rule rule) {
    if (broken.contains(rule) || brokenFurtherOut.containsKey(rule)) {
      return result(
          rule,
          rule.level() == Level.MUST ? Status.BROKEN : Status.DIFFERS,
          "",
          Optional.ofNullable(brokenFurtherOut.get(rule))
              .or(() -> Optional.of(new Evidence(rule, broken, player).find(failing))));
    }
    List<Case> cases = bundled.stream().filter(one -> one.isFor(rule)).toList();
    List<Case> playable = playable(cases.stream());
    if (playable.isEmpty()) {
      return result(rule, Status.UNSUPPORTED, needs(cases), Optional.empty());
    }
    if (IdleMeasurement.RULES.contains(rule)) {
      IdleMeasurement.Reading reading =
          subject.onRealClock()
              ? measure(rule, playable)
              : new IdleMeasurement.Reading(
                  Status.UNSUPPORTED, "needs the real clock", Optional.empty());
      return result(rule, reading.status(), reading.reason(), reading.failure());
    }
    if (fixtureRuns.showHeld(rule, broken)) {
      return result(rule, Status.HELD, "", Optional.empty());
    }
    String why =
        playable.stream().allMatch(one -> player.gaveUpOn(one.scenario()))
            ? "scenarios of its kind kept hanging"
            : fixtureRuns.areSpoilt(rule)
                ? "no run put it to the test apart from the rules that do not hold"
                : "every run was blurred by pauses";
    return result(rule, Status.INCONCLUSIVE, why, Optional.empty());
  }

  private IdleMeasurement.Reading measure(Rule rule, List<Case> cases) {
    IdleMeasurement.Reading reading = IdleMeasurement.measure(rule, cases, idleWaits, player);
    return reading.status() != Status.HELD || !rule.equals(IdleMeasurement.ON_TIME)
        ? reading
        : probeRuns
            .oversleeping(rule)
            .or(() -> longWait.flatMap(wait -> wait.failure(rule)))
            .map(IdleMeasurement.Reading::differs)
            .orElse(reading);
  }

  private Verdict.RuleResult result(
      Rule rule, Status status, String reason, Optional<Failure> failure) {
    return new Verdict.RuleResult(
        rule,
        status,
        settings.knownBroken.contains(rule),
        failure.isPresent() && fails(rule),
        reason,
        failure);
  }

  private boolean fails(Rule rule) {
    return !settings.knownBroken.contains(rule) && (settings.strict || rule.level() == Level.MUST);
  }

  private String needs(List<Case> cases) {
    Set<Capability> fewest =
        cases.stream()
            .map(one -> one.missingFrom(subject))
            .min(Comparator.comparingInt(Set::size))
            .orElseThrow();
    if (subject.isJava() && !Subject.inJava(fewest).equals(fewest)) {
      return "needs a JavaScript engine";
    }
    return "needs " + fewest.stream().map(Capability::name).collect(Collectors.joining(", "));
  }

  private Verdict.FixtureResult resultOf(StoredFixture fixture) {
    List<Case> cases = Case.of(fixture, subject).toList();
    List<CaseRun> runs =
        ownRuns.stream()
            .filter(run -> requireNonNull(run.source().fixture()).id().equals(fixture.id()))
            .toList();
    if (runs.isEmpty()) {
      return new Verdict.FixtureResult(
          fixture.id(),
          playable(cases.stream()).isEmpty() ? needs(cases) : "scenarios of its kind kept hanging",
          Optional.empty());
    }
    Set<Rule> excused =
        Rulebook.all().stream().filter(rule -> !fails(rule)).collect(Collectors.toSet());
    for (CaseRun run : runs) {
      if (!run.passes(excused)) {
        Rule rule = Blame.of(List.of(run.exhibit()), excused).iterator().next();
        return new Verdict.FixtureResult(
            fixture.id(),
            "",
            Optional.of(
                Evidence.failure(
                    rule, run, Checker.check(run.trace(), excused).orElseThrow(), false)));
      }
    }
    Optional<Verdict.FixtureResult> asScript = scriptRuns.resultOf(fixture, this::fails);
    if (asScript.isPresent()) {
      return asScript.get();
    }
    Set<Rule> parts = Blame.of(runs.stream().map(CaseRun::exhibit).toList(), Set.of());
    return new Verdict.FixtureResult(
        fixture.id(), parts.isEmpty() ? "" : "it parts from Node on " + parts, Optional.empty());
  }

  private List<String> notes() {
    Stream<String> unrecorded =
        ownRuns.stream()
            .filter(
                played ->
                    played.conforms()
                        && !played.source().recorded().isEmpty()
                        && !played.source().recorded().contains(played.trace().order()))
            .map(
                played ->
                    requireNonNull(played.source().fixture()).id()
                        + " gave a legal order that was never recorded from Node")
            .distinct();
    return Stream.concat(unrecorded, scriptRuns.notes().stream()).toList();
  }
}
