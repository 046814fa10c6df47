package dev.loopspec.internal.spec.check;

import static dev.loopspec.internal.spec.check.Kinds.IMMEDIATES;
import static dev.loopspec.internal.spec.check.RuleDefinition.must;

import dev.loopspec.scenario.Kind;
import java.util.List;

/** The rules of the check phase. */
final class CheckRules {

  static final List<RuleDefinition> ALL =
      List.of(
          must("check.after-poll")
              .refusesToLeave(Stage.CHECK, m -> m.refuseFor(m.past.immediates, m.at.owesBefore))
              .places(IMMEDIATES)
              .keptBy(IMMEDIATES, m -> m.at.stage == Stage.CHECK && m.beatsAnotherPhase())
              .ifBrokenRunsAnywhere()
              .suspectedLast(),
          must("check.in-order")
              .refusesStart(IMMEDIATES, Move::refuseOutOfOrder)
              .keptBy(IMMEDIATES, m -> m.work.older == null && m.work.newer != null),
          must("check.new-waits-a-turn")
              .refusesStartAt(IMMEDIATES, Move::refuseIfNew)
              .keptBy(
                  Kinds.outside(Stage.CHECK),
                  m ->
                      m.past.phaseKind == Kind.IMMEDIATE
                          && m.past.immediates.first != null
                          && m.past.immediates.first.origin == Kind.IMMEDIATE));

  private CheckRules() {}
}
