package dev.loopspec.internal.conformance.evidence;

import dev.loopspec.internal.spec.check.RuleId;
import dev.loopspec.rules.Rule;
import java.util.Optional;
import java.util.Set;

/**
 * The result of measuring lateness or CPU time, for a rule that cannot be tested by the order of
 * callbacks.
 *
 * @param rule the rule that was to be measured
 * @param failure the evidence, if the rule is broken
 * @param obstacle why the rule could not be measured, or the empty string if it was measured
 */
public record Reading(Rule rule, Optional<Failure> failure, String obstacle) {
  /** The rules that a loop can pass only through a measurement. */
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
