package dev.loopspec.internal.conformance.report;

import dev.loopspec.internal.conformance.blame.Findings;
import dev.loopspec.internal.conformance.blame.ScriptBlame;
import dev.loopspec.internal.conformance.evidence.Evidence;
import dev.loopspec.internal.conformance.evidence.Failure;
import dev.loopspec.internal.conformance.evidence.Reading;
import dev.loopspec.internal.conformance.evidence.Run;
import dev.loopspec.internal.conformance.evidence.ScriptRun;
import dev.loopspec.internal.conformance.plan.Case;
import dev.loopspec.internal.conformance.plan.Origin;
import dev.loopspec.internal.conformance.plan.Plan;
import dev.loopspec.internal.conformance.spec.Spec;
import dev.loopspec.internal.fixtures.StoredFixture;
import dev.loopspec.internal.harness.Conditions;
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
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts the verdict together: a status for each rule and each of the user's fixtures. */
public final class Report {
  private static final int MOST_SCRIPT_NOTES = 5;
  private static final String KEPT_HANGING =
      "not tested: the loop kept hanging in the tests of this rule, so the kit skipped the rest of them";

  /** A loop needs at least one of these, or there is nothing to check. */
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

  /**
   * Matches a script that may print its own path. Such a script prints different text on each
   * machine, so different text is not the loop's fault.
   */
  private static final Pattern OWN_PATH = Pattern.compile("__(file|dir)name");

  private final Plan plan;
  private final Subject subject;
  private final Settings settings;
  private final Findings findings;
  private final Evidence evidence;
  private final List<Run> fixtureRuns;
  private final Map<Rule, FailureReport> failures = new LinkedHashMap<>();
  private final Map<Rule, Rule> followsFrom;

  private Report(Plan plan, Findings findings, List<Failure> found) {
    this.plan = plan;
    this.subject = plan.subject();
    this.settings = plan.settings();
    this.findings = findings;
    this.evidence = findings.evidence();
    this.fixtureRuns = evidence.runsOf(Case::isBundled);
    for (Failure failure : found) {
      FailureReport report = Presenter.of(failure);
      failures.put(failure.rule(), breaksTheExample(failure) ? report.withUsualCause() : report);
    }
    // If one broken rule is a side effect of another, it is reported under the rule that causes it.
    // That is done only if both rules fail the check. For example, the user may have listed the
    // cause as known to be broken. If the side effect were reported under that rule, no failure
    // would be left, and the check would pass.
    this.followsFrom = new LinkedHashMap<>(findings.consequences());
    followsFrom
        .entrySet()
        .removeIf(entry -> !failsTheCheck(entry.getKey()) || !failsTheCheck(entry.getValue()));
    for (Rule cause : new LinkedHashSet<>(followsFrom.values())) {
      String others =
          Rulebook.all().stream()
              .filter(rule -> cause.equals(followsFrom.get(rule)))
              .map(Rule::id)
              .collect(Collectors.joining(", "));
      failures.computeIfPresent(
          cause, (same, report) -> report.with("The same mistake seems to break: " + others));
    }
  }

  /**
   * Whether the loop fails the example that the spec gives for the broken rule. Only then does the
   * report quote the rule's "usual cause" from the spec. A loop with that usual mistake fails the
   * example. So a loop that passes the example has some other mistake, and the quote would mislead.
   * A run with no events does not count, because the loop failed before the example had started.
   */
  private boolean breaksTheExample(Failure failure) {
    Rule rule = failure.rule();
    if (failure instanceof Failure.Measured measured) {
      return measured.run().source().isExampleOf(rule);
    }
    if (failure instanceof Failure.WrongOutput output) {
      return Spec.of(rule).hasAsExample(output.run().fixture());
    }
    return runsOf(rule).stream()
        .anyMatch(
            run ->
                run.source().isExampleOf(rule)
                    && run.source().conditions().equals(Conditions.PLAIN)
                    && !run.trace().events().isEmpty()
                    && !run.conforms());
  }

  /**
   * Builds the verdict of a check.
   *
   * @param failures one for each broken rule, the likeliest cause first
   * @param played how many scenarios were run
   * @param fewerLanes if the number of parallel loops was reduced during the check, a note that
   *     says why
   */
  public static Verdict of(
      Plan plan,
      Findings findings,
      List<Failure> failures,
      int played,
      Optional<String> fewerLanes) {
    Report report = new Report(plan, findings, failures);
    List<Verdict.RuleResult> rules =
        Rulebook.all().stream().filter(report::wasAskedFor).map(report::resultOf).toList();
    return new Verdict(
        plan.subject().name(),
        played,
        rules,
        List.copyOf(report.failures.keySet()),
        plan.selection().own().stream().map(report::resultOf).toList(),
        report.faults(),
        report.isLeftOpen(rules),
        findings.evidence().reach(),
        Stream.concat(report.notes(), fewerLanes.stream()).distinct().toList());
  }

  private boolean isLeftOpen(List<Verdict.RuleResult> rules) {
    return rules.stream()
            .anyMatch(
                result ->
                    result.status() == Status.INCONCLUSIVE
                        && !isBlockedByOtherFaults(result.rule()))
        || evidence.scripts().stream()
            .anyMatch(run -> run.outcome() == ScriptRun.Outcome.UNDECIDED);
  }

  private boolean wasAskedFor(Rule rule) {
    return plan.selection().whole() || failures.containsKey(rule) || !fixturesOf(rule).isEmpty();
  }

  private List<Case> fixturesOf(Rule rule) {
    return plan.fixtures().stream().filter(one -> one.isBundled() && one.isFor(rule)).toList();
  }

  private List<Run> runsOf(Rule rule) {
    return fixtureRuns.stream().filter(run -> run.source().isFor(rule)).toList();
  }

  private Verdict.RuleResult resultOf(Rule rule) {
    if (failures.containsKey(rule)) {
      return result(rule, rule.level() == Level.MUST ? Status.BROKEN : Status.DIFFERS, "");
    }
    if (plan.playableFor(rule).isEmpty()) {
      List<String> needs = needs(fixturesOf(rule));
      return result(rule, Status.UNSUPPORTED, reasonFor(needs), needs);
    }
    if (evidence.sharedState().isPresent()) {
      return result(
          rule,
          Status.INCONCLUSIVE,
          "not tested: the check stopped, because instances of your loop share state");
    }
    if (Reading.MEASURED_RULES.contains(rule)) {
      String obstacle =
          evidence.readings().stream()
              .filter(reading -> reading.rule().equals(rule))
              .findFirst()
              .orElseThrow()
              .obstacle();
      return result(rule, obstacle.isEmpty() ? Status.HELD : Status.UNSUPPORTED, obstacle);
    }
    if (isHeld(rule)) {
      return result(rule, Status.HELD, "");
    }
    if (runsOf(rule).isEmpty()) {
      return result(rule, Status.INCONCLUSIVE, KEPT_HANGING);
    }
    return result(
        rule,
        Status.INCONCLUSIVE,
        isBlockedByOtherFaults(rule)
            ? "not tested: in every test of this rule, the loop first breaks another rule; fix the broken rules first"
            : "not tested: the machine was too busy for exact timing in every run; check again when it is idle");
  }

  private Verdict.RuleResult result(Rule rule, Status status, String reason) {
    return result(rule, status, reason, List.of());
  }

  private Verdict.RuleResult result(Rule rule, Status status, String reason, List<String> needs) {
    Optional<FailureReport> failure = Optional.ofNullable(failures.get(rule));
    return new Verdict.RuleResult(
        rule,
        status,
        settings.getKnownBroken().contains(rule),
        failure.isPresent() && failsTheCheck(rule),
        reason,
        needs,
        failure,
        Optional.ofNullable(followsFrom.get(rule)));
  }

  private boolean failsTheCheck(Rule rule) {
    return !settings.getKnownBroken().contains(rule)
        && (settings.isStrict() || rule.level() == Level.MUST);
  }

  /**
   * Whether the rule gets the status "held". At least one run of the rule's fixtures must have
   * really tested the rule, and the loop must have obeyed it. In addition, no run may have a
   * violation of this rule that is masked by another broken rule.
   *
   * <p>A MAY rule cannot be broken, so one run that breaks no MUST rule is enough.
   */
  private boolean isHeld(Rule rule) {
    List<Run> runs = runsOf(rule);
    return rule.level() == Level.MAY
        ? runs.stream().anyMatch(run -> !run.breaksAMustBeyond(Set.of()))
        : runs.stream()
                .allMatch(
                    run ->
                        run.conforms()
                            || (!run.shows(rule)
                                && Checker.isClearOf(
                                    rule, run.trace(), findings.brokenInSmallRuns())))
            && runs.stream().anyMatch(run -> run.keeps(rule));
  }

  /** Whether this rule could not be tested because of the loop's other faults. */
  private boolean isBlockedByOtherFaults(Rule rule) {
    List<Run> own = runsOf(rule);
    return own.isEmpty()
        ? fixtureRuns.stream().anyMatch(run -> run.hung() && !run.conforms())
        : own.stream().anyMatch(run -> !run.conforms());
  }

  private static String reasonFor(List<String> needs) {
    return "needs " + String.join(", ", needs);
  }

  private List<String> needs(List<Case> cases) {
    Set<Capability> fewest =
        cases.stream()
            .map(one -> one.missingFrom(subject))
            .min(Comparator.comparingInt(Set::size))
            .orElseThrow();
    if (subject.isJava() && !Subject.inJava(fewest).equals(fewest)) {
      return List.of("a JavaScript engine");
    }
    return fewest.stream().map(Capability::name).toList();
  }

  private Verdict.FixtureResult resultOf(StoredFixture fixture) {
    Predicate<Case> isOfIt =
        one -> one.isOwn() && one.fixture().orElseThrow().id().equals(fixture.id());
    List<Run> runs = evidence.runsOf(isOfIt);
    if (runs.isEmpty()) {
      List<Case> cases = plan.fixtures().stream().filter(isOfIt).toList();
      return Verdict.FixtureResult.skipped(
          fixture.id(),
          cases.stream().noneMatch(plan::canPlay)
              ? reasonFor(needs(cases))
              : evidence.sharedState().isPresent() ? "the loops share state" : KEPT_HANGING);
    }
    Set<Rule> excused =
        Rulebook.all().stream().filter(rule -> !failsTheCheck(rule)).collect(Collectors.toSet());
    for (Run run : runs) {
      if (!run.passes(excused)) {
        Rule rule = Blame.of(List.of(run.exhibit()), excused).iterator().next();
        return Verdict.FixtureResult.failed(
            fixture.id(), Presenter.of(new Failure.WrongTrace(rule, run, excused, List.of())));
      }
    }
    Set<Rule> differences = Blame.of(runs.stream().map(Run::exhibit).toList(), Set.of());
    return evidence.scripts().stream()
        .filter(
            run ->
                run.script().isOwn()
                    && run.fixture().id().equals(fixture.id())
                    && run.outcome() != ScriptRun.Outcome.PASSED)
        .findFirst()
        .map(this::resultOf)
        .orElse(
            Verdict.FixtureResult.skipped(
                fixture.id(),
                differences.isEmpty() ? "" : "it differs from Node on " + differences));
  }

  private Verdict.FixtureResult resultOf(ScriptRun run) {
    Optional<Failure.WrongOutput> failure = ScriptBlame.failureOf(run);
    if (failure.isPresent() && failsTheCheck(failure.get().rule())) {
      return Verdict.FixtureResult.failed(run.fixture().id(), Presenter.of(failure.get()));
    }
    return Verdict.FixtureResult.skipped(
        run.fixture().id(),
        failure.map(one -> "it differs from Node on " + one.rule()).orElse(run.what()));
  }

  /**
   * Returns the problems that fail the check but break no particular rule, such as shared state.
   */
  private List<String> faults() {
    List<String> faults = new ArrayList<>(evidence.sharedState().stream().toList());
    // A user's script may record the order of its callbacks in an array, and print that array as
    // one line. Different text can then mean a wrong order, so it fails the check.
    evidence.scripts().stream()
        .filter(
            run ->
                run.script().isOwn()
                    && run.outcome() == ScriptRun.Outcome.WRONG_TEXT
                    && !OWN_PATH.matcher(run.fixture().script()).find())
        .map(Report::describe)
        .distinct()
        .forEach(faults::add);
    Set<Capability> missing = EnumSet.allOf(Capability.class);
    missing = subject.isJava() ? Subject.inJava(missing) : missing;
    missing.removeAll(subject.capabilities());
    if (settings.requiresAll() && !missing.isEmpty()) {
      faults.add("requireAll is set, and these capabilities are missing: " + missing);
    }
    if (Collections.disjoint(subject.capabilities(), QUEUES)
        && !subject
            .capabilities()
            .containsAll(Set.of(Capability.INTERVAL, Capability.CANCEL_TIMER))) {
      faults.add(
          "nothing was checked, because the loop has no way to queue a callback. Its capabilities are "
              + subject.capabilities()
              + "; it needs one of "
              + QUEUES);
    }
    return faults;
  }

  private Stream<String> notes() {
    Stream<String> unrecorded =
        evidence.runsOf(Case::isOwn).stream()
            .filter(
                run ->
                    run.conforms()
                        && run.source().origin() instanceof Origin.Recorded fixture
                        && !fixture.recorded().isEmpty()
                        && !fixture.recorded().contains(run.trace().order()))
            .map(
                run ->
                    run.source().fixture().orElseThrow().id()
                        + " ran in an order that the rules permit, but that is not among its recordings from Node");
    return Stream.of(unrecorded, scriptNotes(), evidence.notes().stream())
        .flatMap(Function.identity());
  }

  private Stream<String> scriptNotes() {
    List<ScriptRun> runs =
        evidence.scripts().stream().filter(run -> !run.script().isOwn()).toList();
    long ran =
        runs.stream()
            .filter(run -> run.outcome() != ScriptRun.Outcome.NOT_RUN)
            .map(run -> run.fixture().id())
            .distinct()
            .count();
    Stream<String> unjudged =
        runs.stream()
            .filter(
                run ->
                    run.outcome() == ScriptRun.Outcome.UNDECIDED
                        || (run.outcome() == ScriptRun.Outcome.WRONG_ORDER
                            && ScriptBlame.dependsOnAModule(run)))
            .limit(MOST_SCRIPT_NOTES)
            .map(
                run ->
                    run.outcome() == ScriptRun.Outcome.UNDECIDED
                        ? describe(run)
                        : run.fixture().id()
                            + ": the script prints its lines in a different order than on Node. No rule is blamed, because a module that it uses may be the cause");
    return runs.isEmpty()
        ? Stream.empty()
        : Stream.concat(
            Stream.of(ran + " of the kit's fixtures were also run as unmodified scripts"),
            unjudged);
  }

  private static String describe(ScriptRun run) {
    return run.fixture().id() + ": " + run.what();
  }
}
