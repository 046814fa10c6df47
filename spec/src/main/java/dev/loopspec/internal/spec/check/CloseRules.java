package dev.loopspec.internal.spec.check;

import static dev.loopspec.internal.spec.check.Kinds.CLOSES;
import static dev.loopspec.internal.spec.check.RuleDefinition.must;
import static dev.loopspec.internal.spec.check.RuleDefinition.should;

import dev.loopspec.scenario.Kind;
import java.util.List;

/** The rules of the close phase. */
final class CloseRules {

  static final List<RuleDefinition> ALL =
      List.of(
          must("close.after-check")
              .refusesToLeave(Stage.CLOSE, m -> m.refuseFor(m.past.closes, m.at.owesBefore))
              .places(CLOSES)
              .keptBy(CLOSES, m -> m.at.stage == Stage.CLOSE && m.beatsAnotherPhase())
              .ifBrokenRunsAnywhere()
              .suspectedLast(),
          must("close.by-age")
              .refusesStartAt(CLOSES, m -> m.work.older != null && refusesForNewer(m))
              .keptBy(
                  CLOSES,
                  m ->
                      m.work.older == null
                          ? m.work.newer != null && m.work.newer.newer != null
                          : m.work.newer == null && m.work.older.older != null)
              .ifBrokenCovers(m -> m.isBy("close.newest-first")),
          should("close.newest-first")
              .refusesStartAt(CLOSES, m -> m.work.older == null && refusesForNewer(m))
              .keptBy(CLOSES, m -> m.work.older != null && m.work.newer == null),
          should("close.new-waits-a-turn")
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
