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
 * Decides which rules a loop breaks. The directed fixtures decide, since they do the same on every
 * seed; other runs add only what those rules do not account for.
 */
final class BrokenRules {
  /**
   * Up to so many faults, the fewest rules that account for everything are named. With more, the
   * shortest list is a matter of chance, so each rule that its own fixtures show is named.
   */
  private static final int FEW_FAULTS = 2;

  private BrokenRules() {}

  /**
   * The rules that are broken, in the order of the spec.
   *
   * @param fixtureRuns the runs of the kit's own fixtures
   * @param otherRuns any other runs
   * @param known the rules that the user has listed, which account for whatever they can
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
    // A listed rule may be needless, and so may one that was blamed before a broader one was.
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
   * The likeliest cause first: a MUST before a SHOULD, and then the rule that most runs cannot pass
   * without.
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
