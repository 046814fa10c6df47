package dev.loopspec.internal.conformance.evidence;

import dev.loopspec.internal.spec.check.RuleId;
import dev.loopspec.rules.Rule;
import java.util.Optional;
import java.util.Set;

/**
 * The result of measuring a rule that the order of callbacks cannot show.
 *
 * @param rule the rule
 * @param failure the evidence, if it does not hold
 * @param obstacle why it could not be measured, or nothing
 */
public record Reading(Rule rule, Optional<Failure> failure, String obstacle) {
  /** The rules that only a measurement can show to hold. */
  public static final Set<Rule> MEASURED_RULES =
      Set.of(RuleId.POLL_SLEEPS_WHEN_IDLE.rule(), RuleId.POLL_WAKES_ON_TIME.rule());

  /** The rule was measured, and holds. */
  public static Reading held(Rule rule) {
    return new Reading(rule, Optional.empty(), "");
  }

  /** The rule was measured, and does not hold. */
  public static Reading failed(Failure failure) {
    return new Reading(failure.rule(), Optional.of(failure), "");
  }

  /** The rule could not be measured. */
  public static Reading prevented(Rule rule, String obstacle) {
    return new Reading(rule, Optional.empty(), "not measured: " + obstacle);
  }
}
