package dev.loopspec.internal.spec.check;

import static dev.loopspec.internal.spec.check.Kinds.PENDING;
import static dev.loopspec.internal.spec.check.RuleDefinition.rule;
import static dev.loopspec.internal.spec.check.RuleId.PENDING_AGAIN_AFTER_POLL;
import static dev.loopspec.internal.spec.check.RuleId.PENDING_BEFORE_POLL;
import static dev.loopspec.internal.spec.check.RuleId.PENDING_CHAIN_YIELDS;
import static dev.loopspec.internal.spec.check.RuleId.PENDING_IN_ORDER;

import dev.loopspec.scenario.Kind;
import java.util.List;
import java.util.Set;

/** The rules of the pending phase. */
final class PendingRules {

  private static final int MOST_ROUNDS_AFTER_POLL = 8;
  private static final Set<Stage> AFTER_POLL = Set.of(Stage.POLL, Stage.PENDING_AGAIN);

  static final List<RuleDefinition> ALL =
      List.of(
          rule(PENDING_BEFORE_POLL)
              .refusesToLeave(Stage.PENDING, m -> m.refuseFor(m.past.pending, m.at.owesBefore))
              .places(PENDING)
              .keptBy(PENDING, m -> m.at.stage == Stage.PENDING && m.beatsAnotherPhase()),
          rule(PENDING_IN_ORDER)
              .refusesStart(PENDING, Move::refuseOutOfOrder)
              .keptBy(PENDING, m -> m.work.older == null && m.work.newer != null),
          rule(PENDING_AGAIN_AFTER_POLL)
              .opens(Stage.POLL, Stage.PENDING_AGAIN, PendingRules::owesAnotherRound)
              .opens(
                  Stage.PENDING_AGAIN,
                  Stage.PENDING_AGAIN,
                  m -> owesAnotherRound(m) && m.at.age != Position.NEW)
              .afterLeaving(
                  AFTER_POLL,
                  (m, next) -> next.round = next.stage == Stage.PENDING_AGAIN ? m.at.round + 1 : 0)
              .refusesToLeave(
                  Stage.PENDING_AGAIN, m -> m.refuseFor(m.past.pending, m.at.owesBefore))
              .refusesToTurn(
                  AFTER_POLL,
                  m ->
                      m.next == Stage.BEFORE_CHECK
                          && owesAnotherRound(m)
                          && m.refuseFor(m.past.pending))
              .keptBy(PENDING, m -> m.at.stage == Stage.PENDING_AGAIN && m.beatsAnotherPhase()),
          rule(PENDING_CHAIN_YIELDS)
              .refusesStartAt(PENDING, Move::refuseIfNew)
              .keptBy(
                  Kinds.outside(Stage.PENDING),
                  m -> m.past.phaseKind == Kind.PENDING && !m.past.pending.isEmpty()));

  private PendingRules() {}

  private static boolean owesAnotherRound(Move m) {
    return !m.past.pending.isEmpty() && m.at.round < MOST_ROUNDS_AFTER_POLL;
  }
}
