package dev.loopspec.internal.spec.check;

import static dev.loopspec.internal.spec.check.Kinds.IMMEDIATES;
import static dev.loopspec.internal.spec.check.RuleDefinition.rule;
import static dev.loopspec.internal.spec.check.RuleId.CHECK_AFTER_POLL;
import static dev.loopspec.internal.spec.check.RuleId.CHECK_IN_ORDER;
import static dev.loopspec.internal.spec.check.RuleId.CHECK_NEW_WAITS_A_TURN;

import dev.loopspec.scenario.Kind;
import java.util.List;

/** The rules of the check phase. */
final class CheckRules {

  static final List<RuleDefinition> ALL =
      List.of(
          rule(CHECK_AFTER_POLL)
              .refusesToLeave(Stage.CHECK, m -> m.refuseFor(m.past.immediates, m.at.owesBefore))
              .places(IMMEDIATES)
              .keptBy(IMMEDIATES, m -> m.at.stage == Stage.CHECK && m.beatsAnotherPhase()),
          rule(CHECK_IN_ORDER)
              .refusesStart(IMMEDIATES, Move::refuseOutOfOrder)
              .keptBy(IMMEDIATES, m -> m.work.older == null && m.work.newer != null),
          rule(CHECK_NEW_WAITS_A_TURN)
              .refusesStartAt(IMMEDIATES, Move::refuseIfNew)
              .keptBy(
                  Kinds.outside(Stage.CHECK),
                  m ->
                      m.past.phaseKind == Kind.IMMEDIATE
                          && m.past.immediates.first != null
                          && m.past.immediates.first.origin == Kind.IMMEDIATE));

  private CheckRules() {}
}
