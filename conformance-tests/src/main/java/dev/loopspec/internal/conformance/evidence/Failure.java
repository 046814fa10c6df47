package dev.loopspec.internal.conformance.evidence;

import dev.loopspec.internal.spec.check.Checker;
import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.rules.Rule;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A broken rule, with the evidence that it is broken. There is one record type for each kind of
 * evidence.
 */
public sealed interface Failure {
  /** The rule that is broken. */
  Rule rule();

  /**
   * A run whose recorded events break the rule.
   *
   * @param excused other rules that the checker must ignore in this run, so that the violation that
   *     it reports is of this rule
   * @param remarks sentences for the user about what further runs have shown, such as how often the
   *     program fails
   */
  record WrongTrace(Rule rule, Run run, Set<Rule> excused, List<String> remarks)
      implements Failure {
    /** Returns the first event of the run that breaks the rule. */
    public Violation violation() {
      return Checker.check(run.trace(), excused).orElseThrow();
    }

    /** Whether another run has this same fault, and no other fault. */
    public boolean isShownBy(Run other) {
      Set<Rule> all = new HashSet<>(excused);
      all.add(rule);
      return other.hung() == run.hung() && !other.passes(excused) && other.passes(all);
    }

    /** Returns a copy that has another run as its evidence. */
    public WrongTrace shownBy(Run other) {
      return new WrongTrace(rule, other, excused, remarks);
    }

    /** Returns a copy with one more remark. */
    public WrongTrace with(String remark) {
      return new WrongTrace(
          rule, run, excused, Stream.concat(remarks.stream(), Stream.of(remark)).toList());
    }
  }

  /**
   * A script that crashed, hung, or printed what Node could not have printed.
   *
   * @param remarks sentences for the user about what further runs have shown, such as how often the
   *     script fails
   */
  record WrongOutput(Rule rule, ScriptRun run, List<String> remarks) implements Failure {}

  /**
   * A wait in which the loop woke too late or used too much CPU time. Only a measurement can show
   * these faults, because they do not change the order of callbacks.
   *
   * @param run one of the runs that were measured
   * @param event the index of the event that ended the wait
   * @param finding what was measured, with {@code %1$s} for the callback that was waited for
   */
  record Measured(Rule rule, Run run, int event, String finding) implements Failure {}
}
