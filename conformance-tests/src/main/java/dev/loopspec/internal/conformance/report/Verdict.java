package dev.loopspec.internal.conformance.report;

import dev.loopspec.internal.conformance.plan.axes.Reach;
import dev.loopspec.rules.Rule;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * What a check found.
 *
 * @param subject the name of the loop or runtime
 * @param scenarios how many scenarios were run
 * @param rules a result for each rule that was selected for the check, in the order of the spec
 * @param causes the rules that do not hold, the likeliest cause first
 * @param ownFixtures a result for each of the user's fixtures
 * @param faults the problems that fail the check but break no particular rule, such as shared state
 * @param leftOpen whether the check is incomplete. It is incomplete if a script's output could not
 *     be judged, or if a rule is inconclusive for a reason other than the loop's own faults
 * @param reach the largest sizes and delays at which the loop passed the stress tests
 * @param notes information for the user that is not about a fault
 */
public record Verdict(
    String subject,
    int scenarios,
    List<RuleResult> rules,
    List<Rule> causes,
    List<FixtureResult> ownFixtures,
    List<String> faults,
    boolean leftOpen,
    Reach reach,
    List<String> notes) {
  /**
   * What was found for one rule.
   *
   * @param rule the rule
   * @param status the rule's status
   * @param known whether the user listed the rule as known to be broken
   * @param fails whether this result fails the check
   * @param reason why the rule is unsupported or inconclusive, or else the empty string
   * @param needs the missing capabilities, if the rule is unsupported for lack of them
   * @param failure the evidence, if the status is "broken" or "differs"
   * @param followsFrom another rule that fails the check, if this rule's failure seems to be a side
   *     effect of the same mistake
   */
  public record RuleResult(
      Rule rule,
      Status status,
      boolean known,
      boolean fails,
      String reason,
      List<String> needs,
      Optional<FailureReport> failure,
      Optional<Rule> followsFrom) {
    /**
     * Whether this rule is reported as a separate failure. For that, the rule must fail the check,
     * and must not be a side effect of another broken rule.
     */
    public boolean failsByItself() {
      return fails && followsFrom.isEmpty();
    }
  }

  /**
   * What was found for one of the user's fixtures.
   *
   * @param id the fixture's id
   * @param skipped why the fixture neither passed nor failed, or else the empty string
   * @param failure the evidence, if the fixture fails the check
   */
  public record FixtureResult(String id, String skipped, Optional<FailureReport> failure) {
    static FixtureResult skipped(String id, String why) {
      return new FixtureResult(id, why, Optional.empty());
    }

    static FixtureResult failed(String id, FailureReport failure) {
      return new FixtureResult(id, "", Optional.of(failure));
    }
  }

  /** The verdict of a check that ended early, before any rule was decided. */
  public static Verdict ofFault(String subject, int scenarios, String fault) {
    return new Verdict(
        subject,
        scenarios,
        List.of(),
        List.of(),
        List.of(),
        List.of(fault),
        false,
        new Reach(),
        List.of());
  }

  /** Whether the check failed. */
  public boolean fails() {
    return !faults.isEmpty() || rules.stream().anyMatch(RuleResult::fails);
  }

  /**
   * Whether the check passed. If both this method and {@link #fails} return false, the check is
   * undecided.
   */
  public boolean conforms() {
    return !fails() && !isEmpty() && !leftOpen;
  }

  /**
   * Whether the check showed nothing: no rule was tested, and all of the user's fixtures were
   * skipped.
   */
  public boolean isEmpty() {
    return with(Status.HELD).isEmpty()
        && failures().isEmpty()
        && ownFixtures.stream().allMatch(fixture -> !fixture.skipped().isEmpty());
  }

  /** Returns the rules that have the given status. */
  public List<Rule> with(Status status) {
    return rules.stream()
        .filter(result -> result.status() == status)
        .map(RuleResult::rule)
        .toList();
  }

  /** The results of the rules that are broken or differ, the likeliest cause first. */
  public List<RuleResult> failed() {
    return rules.stream()
        .filter(result -> result.failure().isPresent())
        .sorted(
            Comparator.comparingInt(
                result ->
                    causes.contains(result.rule()) ? causes.indexOf(result.rule()) : causes.size()))
        .toList();
  }

  /** The rules that seem to be broken by the same mistake as the given rule. */
  public List<Rule> consequencesOf(Rule cause) {
    return rules.stream()
        .filter(result -> result.followsFrom().equals(Optional.of(cause)))
        .map(RuleResult::rule)
        .toList();
  }

  /**
   * The ids of the rules that fail the check, in the order of the spec. The user can list these as
   * known to be broken to make the check pass.
   */
  public List<String> idsToListAsKnown() {
    return rules.stream().filter(RuleResult::fails).map(result -> result.rule().id()).toList();
  }

  /** The evidence for each rule that is broken or differs. */
  public List<FailureReport> failures() {
    return failed().stream().flatMap(result -> result.failure().stream()).toList();
  }
}
