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
 * Picks the failing run that shows a broken rule most clearly.
 *
 * <p>That run may break other rules too, and the checker reports only the first violation in a run.
 * So this class also picks other rules to waive, which means that the checker does not enforce
 * them. The violation that remains is then of the rule in question.
 */
public final class Witnesses {
  /** A script of up to this many lines is short enough to show to the user without shrinking it. */
  public static final int SHORT_SCRIPT_LINES = 10;

  private static final int MOST_CANDIDATES = 12;

  private final Rule rule;
  private final Set<Rule> broken;

  private Witnesses(Rule rule, Set<Rule> broken) {
    this.rule = rule;
    this.broken = broken;
  }

  /**
   * Returns the failure to report for {@code rule}, using the clearest of the failing runs. The
   * runs are of small scenarios, not of the large stress programs.
   */
  public static Failure.WrongTrace among(List<Run> failing, Rule rule, Set<Rule> broken) {
    return new Witnesses(rule, broken).among(failing);
  }

  /**
   * Returns a failure for each rule that a run of a large stress program breaks, except for the
   * rules in {@code broken}. If several rules could explain the run, those that the user has listed
   * as known to be broken are preferred.
   */
  static List<Failure> inLargeRun(Run run, Set<Rule> broken, Set<Rule> known) {
    if (run.passes(broken)) {
      return List.of();
    }
    // Once a MUST rule is broken in a long run, the rest of that run is no reliable evidence about
    // SHOULD rules, so the SHOULD rules are waived.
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

  /**
   * Picks the run to report. It prefers a short fixture that was written for this rule, because a
   * fixture comes with outputs recorded from real Node.
   */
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

  /**
   * Returns the smallest set of other rules to waive so that the run fails only on this rule. If
   * waiving that set would make the run pass altogether, the result of {@link #allOthers} is
   * returned instead.
   */
  private Set<Rule> othersFor(Run run) {
    Set<Rule> fewest = withWeaker(Blame.of(List.of(run.exhibit()), Set.of(rule)));
    return run.passes(fewest) ? allOthers(List.of(run)) : fewest;
  }

  /**
   * Returns the broken rules other than {@link #rule}, so that they can be waived. If {@link #rule}
   * is a MUST rule, every SHOULD rule is included too. The exception is when all the given runs
   * would then pass, which would leave no failure to report.
   */
  private Set<Rule> allOthers(List<Run> runs) {
    Set<Rule> others = BrokenRules.without(broken, rule);
    Set<Rule> more = withWeaker(others);
    return runs.stream().allMatch(run -> run.passes(more)) ? others : more;
  }

  /**
   * Returns the given rules, plus every SHOULD rule if the failure is about a MUST rule. A run that
   * differs from Node on a SHOULD rule is no evidence that a MUST rule is broken.
   */
  private Set<Rule> withWeaker(Set<Rule> rules) {
    return rule.level() == Level.MUST ? Rulebook.withEveryShould(rules) : rules;
  }
}
