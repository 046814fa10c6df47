package dev.loopspec.internal.conformance.blame;

import dev.loopspec.internal.conformance.evidence.Run;
import dev.loopspec.internal.spec.check.Blame;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.rules.Level;
import dev.loopspec.rules.Rule;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides which rules a loop breaks. A set of rules "explains" a failing run if the run passes once
 * the checker stops enforcing those rules.
 *
 * <p>The kit's fixtures (test programs with outputs recorded from Node) are considered first,
 * because they do not depend on the random seed. Other runs add a rule only if the rules found so
 * far do not explain those runs.
 */
final class BrokenRules {
  /**
   * With at most this many broken MUST rules, we report the smallest set of rules that explains
   * every failing run. With more, that set would vary from seed to seed, so we report every rule
   * whose own fixtures fail.
   */
  private static final int FEW_FAULTS = 2;

  private BrokenRules() {}

  /**
   * Returns the rules that are broken, in the order of the spec.
   *
   * @param fixtureRuns the runs of the kit's own fixtures
   * @param otherRuns any other runs
   * @param known the rules that the user has listed as known to be broken; these are tried first as
   *     explanations
   */
  static Set<Rule> of(List<Run> fixtureRuns, List<Run> otherRuns, Set<Rule> known) {
    List<Run> all =
        Stream.concat(fixtureRuns.stream(), otherRuns.stream())
            .filter(run -> !run.conforms())
            .toList();
    Set<Rule> broken = new HashSet<>(known);
    broken.addAll(
        shownByFixtures(fixtureRuns.stream().filter(run -> !run.passes(known)).toList(), known));
    broken.addAll(blame(all, broken));
    // Keep a rule only if one of its own fixtures shows it to be broken, or if it is needed to
    // explain some failing run. A rule can fail both tests for two reasons: it is here only because
    // the user listed it as broken, or a broader rule that was added later explains the same runs.
    for (Rule rule : Rulebook.all()) {
      if (broken.contains(rule)
          && !isShown(rule, fixtureRuns)
          && all.stream().allMatch(run -> run.passes(without(broken, rule)))) {
        broken.remove(rule);
      }
    }
    return Rulebook.all().stream()
        .filter(broken::contains)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private static Set<Rule> shownByFixtures(List<Run> failing, Set<Rule> known) {
    Set<Rule> musts =
        blame(failing, known).stream()
            .filter(rule -> rule.level() == Level.MUST)
            .collect(Collectors.toCollection(HashSet::new));
    if (musts.size() > FEW_FAULTS) {
      return Rulebook.all().stream()
          .filter(
              rule ->
                  isShown(rule, rule.level() == Level.MUST ? unexcused(failing, known) : failing))
          .collect(Collectors.toSet());
    }
    musts.addAll(known);
    List<Run> rest = failing.stream().filter(run -> !run.passes(musts)).toList();
    Rulebook.of(Level.SHOULD).stream().filter(rule -> isShown(rule, rest)).forEach(musts::add);
    return musts;
  }

  private static List<Run> unexcused(List<Run> runs, Set<Rule> known) {
    Set<Rule> excused = Rulebook.withEveryShould(known);
    return runs.stream().filter(run -> !run.passes(excused)).toList();
  }

  static boolean isShown(Rule rule, List<Run> fixtureRuns) {
    return fixtureRuns.stream().anyMatch(run -> run.source().isFor(rule) && run.shows(rule));
  }

  private static Set<Rule> blame(List<Run> runs, Set<Rule> given) {
    return Blame.of(runs.stream().map(Run::exhibit).toList(), given);
  }

  static Set<Rule> without(Set<Rule> rules, Rule rule) {
    Set<Rule> others = new HashSet<>(rules);
    others.remove(rule);
    return others;
  }

  /**
   * Sorts broken rules with the likeliest cause first. MUST rules come before SHOULD rules. Within
   * each of those two groups, the rule that is needed to explain the most runs comes first.
   */
  static List<Rule> byLikelihood(Set<Rule> broken, List<Run> runs) {
    Map<Rule, Long> needs = new HashMap<>();
    broken.forEach(
        rule -> {
          Set<Rule> others = without(broken, rule);
          needs.put(rule, runs.stream().filter(run -> !run.passes(others)).count());
        });
    return broken.stream()
        .sorted(
            Comparator.comparing(Rule::level).thenComparing(rule -> -needs.getOrDefault(rule, 0L)))
        .toList();
  }
}
