package dev.loopspec.internal.spec.check;

import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Kind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a refusal, which is a rule's objection to a step of the loop, counts as a
 * violation. It does not count if another rule permits the step, or if a waived rule excuses it. A
 * waived rule is a rule that is already assumed to be broken.
 */
final class Waivers {
  private final List<Excuse> waived = new ArrayList<>();
  private final Set<RuleId> violated = EnumSet.noneOf(RuleId.class);
  private final Set<Kind> floating = EnumSet.noneOf(Kind.class);
  private final @Nullable Excuse underTest;

  /**
   * Prepares to waive the given rules.
   *
   * <p>{@code underTest} is a rule whose violations the waivers must not hide, or null. If breaking
   * that rule could explain why a step was refused, the step counts as a violation even though a
   * waived rule could explain it too. The exception is a waived rule of a weaker level, such as a
   * SHOULD rule when a MUST rule is under test. The step is then put down to the weaker rule.
   */
  Waivers(Set<Rule> rules, @Nullable Rule underTest) {
    this.underTest = underTest == null ? null : Excuses.of(RuleId.of(underTest));
    for (Rule rule : rules) {
      Excuse excuse = Excuses.of(RuleId.of(rule));
      waived.add(excuse);
      if (excuse.runsAnywhere) {
        Rulebook.definitionOf(rule)
            .placed
            .forEach(kind -> floating.addAll(Kinds.ofSamePhaseAs(kind)));
      }
    }
  }

  boolean isEmpty() {
    return waived.isEmpty();
  }

  boolean letRunAnywhere(Kind kind) {
    return floating.contains(kind);
  }

  /** Whether a rule has been broken in a way that makes the rest of the trace unreliable. */
  boolean coverAllThatFollows() {
    return !violated.isEmpty();
  }

  boolean upholds(Move refusal) {
    for (int index = 0; index < Rulebook.PERMISSIONS.size(); index++) {
      if (Rulebook.PERMISSIONS.get(index).test(refusal)) {
        return false;
      }
    }
    RuleId refusing = refusal.asked().id;
    if (Excuses.of(refusing).afterViolation != null) {
      violated.add(refusing);
    }
    Rule tested = underTest != null && excuses(underTest, refusal) ? underTest.rule.rule() : null;
    for (Excuse excuse : waived) {
      if ((tested == null || excuse.rule.rule().level().compareTo(tested.level()) > 0)
          && excuses(excuse, refusal)) {
        return false;
      }
    }
    return true;
  }

  private boolean excuses(Excuse excuse, Move refusal) {
    return refusal.isBy(excuse.rule)
        || excuse.always.test(refusal)
        || (excuse.afterViolation != null
            && violated.contains(excuse.rule)
            && excuse.afterViolation.test(refusal));
  }
}
