package dev.loopspec.internal.conformance.blame;

import dev.loopspec.internal.conformance.evidence.Evidence;
import dev.loopspec.internal.conformance.evidence.Failure;
import dev.loopspec.internal.conformance.evidence.Reading;
import dev.loopspec.internal.conformance.evidence.Run;
import dev.loopspec.internal.conformance.plan.Case;
import dev.loopspec.internal.conformance.plan.FixtureScript;
import dev.loopspec.internal.conformance.plan.Hindsight;
import dev.loopspec.internal.conformance.plan.Wave;
import dev.loopspec.internal.harness.Variation;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Event;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The evidence that a check has collected so far, and the broken rules that the evidence shows. A
 * check runs its programs in groups, called waves, and each wave adds evidence.
 *
 * <p>"Large" runs are those of the stress programs that test size, time and threads. All other runs
 * are "small".
 */
public final class Findings {
  private final Set<Rule> known;
  private final Evidence evidence;

  /**
   * The broken rules that were found by the fixtures and by the "directed" scenarios, which combine
   * features systematically. Neither depends on the random seed.
   */
  private final Set<Rule> byDirected;

  /** The rules that are broken in any small scenario, random ones included. */
  private final Set<Rule> bySmall;

  private final Map<Rule, Failure> byLarge;

  private Findings(
      Set<Rule> known,
      Evidence evidence,
      Set<Rule> byDirected,
      Set<Rule> bySmall,
      Map<Rule, Failure> byLarge) {
    this.known = known;
    this.evidence = evidence;
    this.byDirected = byDirected;
    this.bySmall = bySmall;
    this.byLarge = byLarge;
  }

  /**
   * The findings at the start of a check, given the rules that the user has listed as known to be
   * broken.
   */
  public static Findings none(Set<Rule> known) {
    return new Findings(known, Evidence.NONE, Set.of(), Set.of(), Map.of());
  }

  /** Adds the evidence of one more wave, and works out which rules it shows to be broken. */
  public Findings blame(Wave wave, Evidence more) {
    Evidence all = evidence.plus(more);
    boolean hasNews =
        more.runsOf(one -> !one.isLarge()).stream().anyMatch(run -> !run.passes(bySmall));
    Set<Rule> small =
        hasNews
            ? BrokenRules.of(
                all.runsOf(Case::isBundled),
                all.runsOf(one -> !one.isBundled() && !one.isLarge()),
                known)
            : bySmall;
    Set<Rule> directed = wave == Wave.FIXTURES || wave == Wave.DIRECTED ? small : byDirected;
    Map<Rule, Failure> large = new LinkedHashMap<>(byLarge);
    for (Run run : more.runsOf(Case::isLarge)) {
      // A large run is normally reported only for a rule that no earlier run has broken. For a
      // large run that looks for a race between threads, the random scenarios are left out of that
      // comparison. One of them may have hit the same race by luck, and the large run gives the
      // clearer message.
      Set<Rule> broken =
          union(run.source().isRace() ? directed : union(directed, small), large.keySet());
      Witnesses.inLargeRun(run, broken, known)
          .forEach(failure -> large.put(failure.rule(), failure));
    }
    return new Findings(known, all, directed, small, large);
  }

  /** The evidence of all waves so far. */
  public Evidence evidence() {
    return evidence;
  }

  /** The broken rules that were found by small runs. */
  public Set<Rule> brokenInSmallRuns() {
    return bySmall;
  }

  /**
   * Whether the check must stop now. It must stop if instances of the loop share state, because
   * further runs would prove nothing.
   */
  public boolean endTheCheck() {
    return evidence.sharedState().isPresent();
  }

  /** Returns the results so far that affect which programs the next wave runs. */
  public Hindsight hindsight() {
    Set<Variation> failed =
        evidence.runs().stream()
            .filter(run -> !run.conforms())
            .map(run -> run.source().conditions().variation())
            .collect(Collectors.toSet());
    return new Hindsight(union(byDirected, byLarge.keySet()), failed, soundFixtures());
  }

  private List<FixtureScript> soundFixtures() {
    Map<String, List<Run>> byFixture = new LinkedHashMap<>();
    for (Run run : evidence.runs()) {
      run.source()
          .fixture()
          .ifPresent(
              stored ->
                  byFixture
                      .computeIfAbsent(run.source().isOwn() + stored.id(), id -> new ArrayList<>())
                      .add(run));
    }
    return byFixture.values().stream()
        .filter(runs -> runs.stream().allMatch(Run::conforms))
        .map(runs -> scriptOf(runs.get(0)))
        .toList();
  }

  private static FixtureScript scriptOf(Run run) {
    List<Event> events = run.trace().events();
    long took = events.isEmpty() ? 0 : events.get(events.size() - 1).to() - events.get(0).from();
    return new FixtureScript(
        run.source().fixture().orElseThrow(), run.source().isOwn(), Duration.ofNanos(took));
  }

  /** Returns one failure for each broken rule, with the likeliest cause first. */
  public List<Failure> failures() {
    List<Run> failing = smallFailingRuns();
    Map<Rule, Failure> failures = new LinkedHashMap<>();
    for (Rule rule : BrokenRules.byLikelihood(bySmall, failing)) {
      failures.put(
          rule,
          byLarge.containsKey(rule) ? byLarge.get(rule) : Witnesses.among(failing, rule, bySmall));
    }
    byLarge.forEach(failures::putIfAbsent);
    ScriptBlame.failures(evidence.scripts())
        .forEach(failure -> failures.putIfAbsent(failure.rule(), failure));
    // If several timing measurements break the same rule, report the latest. The latest
    // measurements are those of the fixtures, whose scripts are the shortest to show to the user.
    List<Reading> readings = new ArrayList<>(evidence.readings());
    Collections.reverse(readings);
    readings.forEach(
        reading ->
            reading.failure().ifPresent(failure -> failures.putIfAbsent(failure.rule(), failure)));
    return failures.values().stream()
        .sorted(Comparator.comparing(failure -> failure.rule().level()))
        .toList();
  }

  /**
   * Finds the broken rules that are only side effects of another broken rule. Returns a map from
   * each such rule to the rule that causes it.
   */
  public Map<Rule, Rule> consequences() {
    return Consequences.among(bySmall, smallFailingRuns());
  }

  private List<Run> smallFailingRuns() {
    return evidence.runsOf(one -> !one.isLarge()).stream().filter(run -> !run.conforms()).toList();
  }

  private static Set<Rule> union(Set<Rule> some, Set<Rule> more) {
    Set<Rule> all = new HashSet<>(some);
    all.addAll(more);
    return all;
  }
}
