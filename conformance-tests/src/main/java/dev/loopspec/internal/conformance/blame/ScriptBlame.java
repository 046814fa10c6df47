package dev.loopspec.internal.conformance.blame;

import dev.loopspec.internal.conformance.evidence.Failure;
import dev.loopspec.internal.conformance.evidence.ScriptRun;
import dev.loopspec.internal.conformance.plan.Case;
import dev.loopspec.internal.spec.check.RuleId;
import dev.loopspec.rules.Level;
import dev.loopspec.rules.Rule;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Decides which rule is broken, if any, when a fixture's JavaScript file does not behave on the
 * engine under test as it does on Node.
 */
public final class ScriptBlame {
  private ScriptBlame() {}

  /**
   * Returns the failures in these runs, with the clearest first. A failure is clearest if its
   * fixture was written to test the rule that is broken. After that, shorter scripts come first.
   */
  static List<Failure.WrongOutput> failures(List<ScriptRun> runs) {
    return runs.stream()
        .flatMap(run -> failureOf(run).stream())
        .sorted(
            Comparator.comparing(
                    (Failure.WrongOutput failure) ->
                        !failure.run().fixture().rule().equals(Optional.of(failure.rule())))
                .thenComparingInt(failure -> failure.run().fixture().script().length()))
        .toList();
  }

  /** The failure that a run shows, if it breaks a rule. */
  public static Optional<Failure.WrongOutput> failureOf(ScriptRun run) {
    Optional<Rule> rule =
        switch (run.outcome()) {
          case PASSED, NOT_RUN, UNDECIDED -> Optional.empty();
          case WRONG_ORDER -> ruleOfOrder(run);
          case WRONG_TEXT, UNKNOWN_LINE -> ownRuleOr(run, RuleId.CALLBACKS_GET_THEIR_VALUES);
          case CRASHED -> ownRuleOr(run, RuleId.CALLBACKS_CALLS_RETURN);
          case HUNG -> ownRuleOr(run, RuleId.EXIT_WHEN_IDLE);
        };
    return rule.map(broken -> new Failure.WrongOutput(broken, run, List.of()));
  }

  /**
   * Whether the script is one of the kit's example programs and uses a module such as {@code
   * stream}. The spec does not say how many ticks such a module takes, so a different order breaks
   * no rule.
   */
  public static boolean dependsOnAModule(ScriptRun run) {
    return !run.script().isOwn()
        && run.fixture().rule().isEmpty()
        && run.fixture().script().contains("require(");
  }

  private static Optional<Rule> ruleOfOrder(ScriptRun run) {
    if (dependsOnAModule(run)) {
      return Optional.empty();
    }
    // The oracle (the model that lists Node's possible orders) cannot tell which step of a promise
    // was left out or added. So for a fixture about promises, blame the rule that the fixture
    // tests.
    return Case.isAboutPromises(run.fixture()) ? run.fixture().rule() : run.orderRule();
  }

  /**
   * Returns the rule to blame for a script that crashed, hung or printed the wrong text. If the
   * fixture tests a MUST rule, that rule is blamed, and otherwise {@code general}. No rule is
   * blamed for a user's script, which may go wrong for reasons unrelated to the loop.
   */
  private static Optional<Rule> ownRuleOr(ScriptRun run, RuleId general) {
    return run.script().isOwn()
        ? Optional.empty()
        : run.fixture()
            .rule()
            .filter(rule -> rule.level() == Level.MUST)
            .or(() -> Optional.of(general.rule()));
  }
}
