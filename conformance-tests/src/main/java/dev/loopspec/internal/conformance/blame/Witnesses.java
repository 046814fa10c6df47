package dev.loopspec.internal.conformance.blame;

import dev.loopspec.internal.conformance.evidence.Failure;
import dev.loopspec.internal.conformance.evidence.Run;
import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.spec.check.Blame;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.rules.Level;
import dev.loopspec.rules.Rule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Picks the run that shows a broken rule best, and the other rules to waive so that only it shows.
 */
public final class Witnesses {
  /** A script of up to this many lines is short enough to be shown as it is. */
  public static final int SHORT_SCRIPT_LINES = 10;

  private static final int MOST_CANDIDATES = 12;

  private final Rule rule;
  private final Set<Rule> broken;

  private Witnesses(Rule rule, Set<Rule> broken) {
    this.rule = rule;
    this.broken = broken;
  }

  /** The failure of one of the broken rules, from the small runs that fail. */
  public static Failure.WrongTrace among(List<Run> failing, Rule rule, Set<Rule> broken) {
    return new Witnesses(rule, broken).among(failing);
  }

  /**
   * A failure for each rule beyond the broken ones that a large run needs. A rule that the user has
   * listed accounts for whatever it can.
   */
  static List<Failure> inLargeRun(Run run, Set<Rule> broken, Set<Rule> known) {
    if (run.passes(broken)) {
      return List.of();
    }
    // What follows a broken MUST rule in a long run says little about the SHOULD rules.
    Set<Rule> given = run.breaksAMustBeyond(broken) ? Rulebook.withEveryShould(broken) : broken;
    Set<Rule> all = new HashSet<>(given);
    all.addAll(known);
    all.addAll(Blame.of(List.of(run.exhibit()), all));
    List<Failure> failures = new ArrayList<>();
    for (Rule rule : Rulebook.all()) {
      if (!given.contains(rule) && all.remove(rule) && !run.passes(all)) {
        failures.add(new Failure.WrongTrace(rule, run, Set.copyOf(all), List.of()));
        all.add(rule);
      }
    }
    return failures;
  }

  /** A short fixture of the rule's own is best, since real Node's orders come with it. */
  private Failure.WrongTrace among(List<Run> failing) {
    List<Run> showing =
        failing.stream().filter(run -> run.source().isFor(rule) && run.shows(rule)).toList();
    if (showing.isEmpty()) {
      Set<Rule> others = allOthers(failing);
      showing =
          failing.stream()
              .filter(run -> !run.passes(others))
              .sorted(Comparator.comparingInt(run -> run.trace().events().size()))
              .limit(MOST_CANDIDATES)
              .toList();
    }
    Run best =
        Collections.min(
            showing,
            Comparator.comparing(
                    (Run run) -> run.source().script().lines().count() > SHORT_SCRIPT_LINES)
                .thenComparingLong(
                    run ->
                        othersFor(run).stream()
                            .filter(other -> other.level() == Level.MUST)
                            .count())
                .thenComparing(run -> !run.source().conditions().equals(Conditions.PLAIN))
                .thenComparing(run -> !run.source().isExampleOf(rule))
                .thenComparingInt(run -> run.trace().scenario().size()));
    return new Failure.WrongTrace(rule, best, othersFor(best), List.of());
  }

  /** The fewest other rules that leave only this rule's fault in a run, or else all the others. */
  private Set<Rule> othersFor(Run run) {
    Set<Rule> fewest = withWeaker(Blame.of(List.of(run.exhibit()), Set.of(rule)));
    return run.passes(fewest) ? allOthers(List.of(run)) : fewest;
  }

  /**
   * The SHOULD rules are among them, unless waiving those would leave nothing wrong in these runs.
   */
  private Set<Rule> allOthers(List<Run> runs) {
    Set<Rule> others = BrokenRules.without(broken, rule);
    Set<Rule> more = withWeaker(others);
    return runs.stream().allMatch(run -> run.passes(more)) ? others : more;
  }

  /** A run that only differs on a SHOULD rule is no evidence against a MUST rule. */
  private Set<Rule> withWeaker(Set<Rule> rules) {
    return rule.level() == Level.MUST ? Rulebook.withEveryShould(rules) : rules;
  }
}
