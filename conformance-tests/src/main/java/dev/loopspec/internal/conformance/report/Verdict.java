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
 * @param scenarios how many were played
 * @param rules a result for each rule that was asked about, in the order of the spec
 * @param causes the rules that do not hold, the likeliest cause first
 * @param ownFixtures a result for each of the user's fixtures
 * @param faults what fails the check and belongs to no rule
 * @param leftOpen whether a script's output could not be judged, or a rule is inconclusive for
 *     another reason than a broken rule
 * @param reach how far it went along each axis
 * @param notes things worth knowing that are no fault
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
   * @param status its status
   * @param known whether the user listed it as known to be broken
   * @param fails whether this fails the check
   * @param reason why it is unsupported or inconclusive, or nothing
   * @param needs the missing capabilities, if those are why it is unsupported
   * @param failure the evidence, if it is broken or differs
   * @param followsFrom another rule that fails the check, if both seem to come from one mistake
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
    /** Whether it gets a failure of its own: it fails the check, and follows from no other rule. */
    public boolean failsByItself() {
      return fails && followsFrom.isEmpty();
    }
  }

  /**
   * What was found for one of the user's fixtures.
   *
   * @param id its id
   * @param skipped why it neither passed nor failed, or nothing
   * @param failure the evidence, if it fails the check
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

  /** Whether the check passed. One that neither passed nor failed is undecided. */
  public boolean conforms() {
    return !fails() && !isEmpty() && !leftOpen;
  }

  /** Whether the check showed nothing: no rule was put to the test, and no fixture was played. */
  public boolean isEmpty() {
    return with(Status.HELD).isEmpty()
        && failures().isEmpty()
        && ownFixtures.stream().allMatch(fixture -> !fixture.skipped().isEmpty());
  }

  /** The rules with a status. */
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

  /** The ids to list as known in order to pass, in the order of the spec. */
  public List<String> idsToListAsKnown() {
    return rules.stream().filter(RuleResult::fails).map(result -> result.rule().id()).toList();
  }

  /** The evidence for each rule that is broken or differs. */
  public List<FailureReport> failures() {
    return failed().stream().flatMap(result -> result.failure().stream()).toList();
  }
}
