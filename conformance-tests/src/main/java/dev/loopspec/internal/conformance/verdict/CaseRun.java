package dev.loopspec.internal.conformance.verdict;

import dev.loopspec.internal.spec.check.Blame;
import dev.loopspec.internal.spec.check.Checker;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Trace;
import java.util.Set;

/**
 * A case and one run of it.
 *
 * @param source the case
 * @param trace the run
 * @param conforms whether the checker accepts it with no rule waived
 */
record CaseRun(Case source, Trace trace, boolean conforms) {

  Blame.Exhibit exhibit() {
    return new Blame.Exhibit(trace, source.rule().filter(this::canSpeakFor));
  }

  boolean passes(Set<Rule> waived) {
    return conforms || Checker.check(trace, waived).isEmpty();
  }

  boolean hung() {
    return trace.ending() == Trace.Ending.STALLED;
  }

  /** Whether it needs the rule to be broken, once the fewest others account for the rest. */
  boolean shows(Rule rule) {
    return !conforms && canSpeakFor(rule) && Blame.shows(rule, trace);
  }

  /** Which fixtures meet a hang before the kit gives up is chance, so a hang names its own rule. */
  private boolean canSpeakFor(Rule rule) {
    return !hung()
        || Blame.of(trace).contains(rule)
        || Checker.check(trace).filter(found -> found.rule().equals(rule)).isPresent();
  }

  /** Whether it kept the rule when it could have broken it. */
  boolean keeps(Rule rule) {
    return Checker.review(trace, conforms ? Set.of() : Blame.of(trace))
        .orElseThrow()
        .kept()
        .contains(rule);
  }
}
