package dev.loopspec.internal.spec.check;

import static dev.loopspec.internal.spec.check.Kinds.BACKGROUND;
import static dev.loopspec.internal.spec.check.Kinds.READY;
import static dev.loopspec.internal.spec.check.RuleDefinition.may;
import static dev.loopspec.internal.spec.check.RuleDefinition.must;
import static dev.loopspec.internal.spec.check.RuleDefinition.should;

import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Trace;
import java.util.List;
import java.util.Set;

/** The rules of the poll phase. */
final class PollRules {

  static final List<RuleDefinition> ALL =
      List.of(
          must("poll.ready-io-runs")
              .refusesToLeave(Stage.POLL, m -> m.refuseFor(m.past.ready, m.at.owesBefore))
              .places(READY)
              .keptBy(READY, m -> m.work.queued < m.at.owesBefore && m.beatsAnotherPhase())
              .ifBrokenRunsAnywhere()
              .suspectedLast(),
          must("poll.wakes-for-io")
              .refusesEnding(m -> m.refuseStall(work -> Stage.of(work.kind) == Stage.POLL))
              .keptByAnyStart(m -> BACKGROUND.contains(m.work.kind) && !m.beatsAnotherPhase()),
          must("poll.wakes-for-timers")
              .refusesEnding(
                  m ->
                      m.past.refd > 0
                          && m.refuseStall(
                              work ->
                                  work.kind.isTimer()
                                      && work.deadline.delayMs() <= Trace.NEAR.toMillis()))
              .keptByAnyStart(TimerRules::waitedForItsTimer),
          must("poll.no-wait-with-work")
              .refusesEnding(m -> m.refuseStall(work -> work.ref && isQueued(work)))
              .keptByAnyStart(
                  m ->
                      m.work.ref
                          && isQueued(m.work)
                          && m.past.background.isEmpty()
                          && !m.beatsAnotherPhase()),
          should("poll.chain-yields")
              .refusesStartAt(
                  Set.of(Kind.IO),
                  m ->
                      isChained(m.work)
                          && m.work.originRank >= m.at.admitsBefore
                          && m.refuseUnlessExplained("%1$s ran in the phase that queued it"))
              .keptBy(
                  Kinds.outside(Stage.POLL),
                  m ->
                      m.past.phaseKind == Kind.IO
                          && m.past.background.last != null
                          && isChained(m.past.background.last)),
          // No order shows these two, so the kit measures them.
          should("poll.sleeps-when-idle"),
          should("poll.wakes-on-time"),
          // No rule refuses an order of I/O, or asks for any that was not complete.
          may("poll.any-order").places(BACKGROUND));

  private PollRules() {}

  private static boolean isQueued(Work work) {
    return work.kind == Kind.IMMEDIATE || work.kind == Kind.PENDING || work.kind == Kind.CLOSE;
  }

  private static boolean isChained(Work work) {
    return work.kind == Kind.IO && work.origin == Kind.IO;
  }
}
