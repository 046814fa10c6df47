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
 * One run of a case.
 *
 * @param source the case
 * @param seen what was seen
 * @param conforms whether the checker accepts the trace with no rule waived
 */
public record Run(Case source, Observation seen, boolean conforms) {
  /** A run, with the checker's judgement of it. */
  public static Run of(Case source, Observation seen) {
    return new Run(source, seen, Checker.check(seen.trace()).isEmpty());
  }

  /** What happened. */
  public Trace trace() {
    return seen.trace();
  }

  /** Whether the checker accepts it once these rules are taken to be broken. */
  public boolean passes(Set<Rule> waived) {
    return conforms || Checker.check(trace(), waived).isEmpty();
  }

  /** Whether it breaks a MUST rule other than these. */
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
   * Whether this run is evidence that the rule is broken. It is if it still fails after the other
   * rules that it breaks have been waived.
   */
  public boolean shows(Rule rule) {
    return !conforms && canSpeakFor(rule) && Blame.shows(rule, trace());
  }

  /**
   * A hang counts only against the rule that the checker names for it, and not against the rule
   * that the fixture was written for. The kit stops playing scenarios that keep hanging, so it is
   * chance which fixtures have hung, and the verdict must not depend on that.
   */
  private boolean canSpeakFor(Rule rule) {
    return !hung()
        || Blame.of(trace()).contains(rule)
        || Checker.check(trace()).filter(found -> found.rule().equals(rule)).isPresent();
  }

  /** Whether the loop kept the rule at a moment when it could have broken it. */
  public boolean keeps(Rule rule) {
    return Checker.review(trace(), conforms ? Set.of() : Blame.of(trace()))
        .orElseThrow()
        .kept()
        .contains(rule);
  }
}
