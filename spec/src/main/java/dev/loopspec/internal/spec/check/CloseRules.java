package dev.loopspec.internal.spec.check;

import static dev.loopspec.internal.spec.check.Kinds.CLOSES;
import static dev.loopspec.internal.spec.check.RuleDefinition.rule;
import static dev.loopspec.internal.spec.check.RuleId.CLOSE_AFTER_CHECK;
import static dev.loopspec.internal.spec.check.RuleId.CLOSE_BY_AGE;
import static dev.loopspec.internal.spec.check.RuleId.CLOSE_NEWEST_FIRST;
import static dev.loopspec.internal.spec.check.RuleId.CLOSE_NEW_WAITS_A_TURN;

import dev.loopspec.scenario.Kind;
import java.util.List;

/** The rules of the close phase. */
final class CloseRules {

  static final List<RuleDefinition> ALL =
      List.of(
          rule(CLOSE_AFTER_CHECK)
              .refusesToLeave(Stage.CLOSE, m -> m.refuseFor(m.past.closes, m.at.owesBefore))
              .places(CLOSES)
              .keptBy(CLOSES, m -> m.at.stage == Stage.CLOSE && m.beatsAnotherPhase()),
          rule(CLOSE_BY_AGE)
              .refusesStartAt(CLOSES, m -> m.work.older != null && refusesForNewer(m))
              .keptBy(
                  CLOSES,
                  m ->
                      m.work.older == null
                          ? m.work.newer != null && m.work.newer.newer != null
                          : m.work.newer == null && m.work.older.older != null),
          rule(CLOSE_NEWEST_FIRST)
              .refusesStartAt(CLOSES, m -> m.work.older == null && refusesForNewer(m))
              .keptBy(CLOSES, m -> m.work.older != null && m.work.newer == null),
          rule(CLOSE_NEW_WAITS_A_TURN)
              .refusesStartAt(CLOSES, Move::refuseIfNew)
              .keptBy(
                  Kinds.outside(Stage.CLOSE),
                  m -> m.past.phaseKind == Kind.CLOSE && !m.past.closes.isEmpty()));

  private CloseRules() {}

  private static boolean refusesForNewer(Move m) {
    Work newer = m.work.newer;
    return newer != null && newer.queued < m.at.owesBefore && m.refuseFor(newer);
  }
}
