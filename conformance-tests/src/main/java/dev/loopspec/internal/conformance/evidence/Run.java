package dev.loopspec.internal.conformance.evidence;

import dev.loopspec.internal.conformance.plan.Case;
import dev.loopspec.internal.harness.Observation;
import dev.loopspec.internal.spec.check.Blame;
import dev.loopspec.internal.spec.check.Checker;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Trace;
import java.util.Set;

/**
 * One run of a test case on the loop under test.
 *
 * <p>The run's trace is the list of its recorded events, which the checker compares with the rules
 * of the spec. To waive a rule means that the checker does not enforce it.
 *
 * @param source the test case that was run
 * @param seen the trace, and what else was observed during the run
 * @param conforms whether the checker accepts the trace with no rule waived
 */
public record Run(Case source, Observation seen, boolean conforms) {
  /** Creates a run, and checks its trace against all the rules. */
  public static Run of(Case source, Observation seen) {
    return new Run(source, seen, Checker.check(seen.trace()).isEmpty());
  }

  /** The recorded events of the run. */
  public Trace trace() {
    return seen.trace();
  }

  /** Whether the checker accepts this run when the given rules are waived. */
  public boolean passes(Set<Rule> waived) {
    return conforms || Checker.check(trace(), waived).isEmpty();
  }

  /** Whether this run breaks a MUST rule that is not among the given rules. */
  public boolean breaksAMustBeyond(Set<Rule> waived) {
    return !conforms && !passes(Rulebook.withEveryShould(waived));
  }

  /** Whether the run stopped making progress before its end. */
  public boolean hung() {
    return trace().ending() == Trace.Ending.STALLED;
  }

  /** The run in the form that {@link Blame} needs. */
  public Blame.Exhibit exhibit() {
    return new Blame.Exhibit(trace(), source.purpose().filter(this::canSpeakFor));
  }

  /**
   * Whether this run is evidence that the rule is broken. For that, the run must still fail after
   * every other rule that it breaks has been waived.
   */
  public boolean shows(Rule rule) {
    return !conforms && canSpeakFor(rule) && Blame.shows(rule, trace());
  }

  /**
   * Whether this run may be used as evidence against the rule. A run that hung counts only against
   * the rules that the checker finds broken in its trace. It does not count against a rule merely
   * because its fixture was written for that rule.
   *
   * <p>Otherwise the verdict would vary from check to check. After a few similar hangs, the kit
   * skips the remaining fixtures of that sort. Fixtures run in parallel, so thread timing decides
   * which of them have hung by then, and which are skipped.
   */
  private boolean canSpeakFor(Rule rule) {
    return !hung()
        || Blame.of(trace()).contains(rule)
        || Checker.check(trace()).filter(found -> found.rule().equals(rule)).isPresent();
  }

  /**
   * Whether this run really tested the rule: the loop obeyed the rule at a moment when it could
   * have broken it.
   */
  public boolean keeps(Rule rule) {
    return Checker.review(trace(), conforms ? Set.of() : Blame.of(trace()))
        .orElseThrow()
        .kept()
        .contains(rule);
  }
}
