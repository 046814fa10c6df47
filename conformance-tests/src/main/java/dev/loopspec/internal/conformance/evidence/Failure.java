package dev.loopspec.internal.conformance.evidence;

import dev.loopspec.internal.spec.check.Checker;
import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.rules.Rule;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A rule that does not hold, with the evidence for that. There is a variant for each kind of
 * evidence.
 */
public sealed interface Failure {
  /** The rule. */
  Rule rule();

  /**
   * A trace that the checker refuses.
   *
   * @param excused the other rules to waive, so that the violation that remains is of this rule
   * @param remarks sentences on what further runs have shown
   */
  record WrongTrace(Rule rule, Run run, Set<Rule> excused, List<String> remarks)
      implements Failure {
    /** Where the run goes wrong. */
    public Violation violation() {
      return Checker.check(run.trace(), excused).orElseThrow();
    }

    /** Whether another run has this same fault, and no other fault. */
    public boolean isShownBy(Run other) {
      Set<Rule> all = new HashSet<>(excused);
      all.add(rule);
      return other.hung() == run.hung() && !other.passes(excused) && other.passes(all);
    }

    /** The same failure, shown by another run. */
    public WrongTrace shownBy(Run other) {
      return new WrongTrace(rule, other, excused, remarks);
    }

    /** The same with one more remark. */
    public WrongTrace with(String remark) {
      return new WrongTrace(
          rule, run, excused, Stream.concat(remarks.stream(), Stream.of(remark)).toList());
    }
  }

  /**
   * A script that crashed, hung, or printed what Node could not have printed.
   *
   * @param remarks sentences on what further runs have shown
   */
  record WrongOutput(Rule rule, ScriptRun run, List<String> remarks) implements Failure {}

  /**
   * A wait that took too long or too much CPU time, which no order of callbacks shows.
   *
   * @param run one of the runs that were measured
   * @param event the index of the event that ended the wait
   * @param finding what was measured, with {@code %1$s} for the callback that was waited for
   */
  record Measured(Rule rule, Run run, int event, String finding) implements Failure {}
}
