package dev.loopspec.internal.spec.check;

import static dev.loopspec.internal.spec.check.Kinds.BACKGROUND;
import static dev.loopspec.internal.spec.check.Kinds.READY;
import static dev.loopspec.internal.spec.check.RuleDefinition.rule;
import static dev.loopspec.internal.spec.check.RuleId.POLL_ANY_ORDER;
import static dev.loopspec.internal.spec.check.RuleId.POLL_CHAIN_YIELDS;
import static dev.loopspec.internal.spec.check.RuleId.POLL_NO_WAIT_WITH_WORK;
import static dev.loopspec.internal.spec.check.RuleId.POLL_READY_IO_RUNS;
import static dev.loopspec.internal.spec.check.RuleId.POLL_SLEEPS_WHEN_IDLE;
import static dev.loopspec.internal.spec.check.RuleId.POLL_WAKES_FOR_IO;
import static dev.loopspec.internal.spec.check.RuleId.POLL_WAKES_FOR_TIMERS;
import static dev.loopspec.internal.spec.check.RuleId.POLL_WAKES_ON_TIME;

import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Trace;
import java.util.List;
import java.util.Set;

/** The rules of the poll phase. */
final class PollRules {

  static final List<RuleDefinition> ALL =
      List.of(
          rule(POLL_READY_IO_RUNS)
              .refusesToLeave(Stage.POLL, m -> m.refuseFor(m.past.ready, m.at.owesBefore))
              .places(READY)
              .keptBy(READY, m -> m.work.queued < m.at.owesBefore && m.beatsAnotherPhase()),
          rule(POLL_WAKES_FOR_IO)
              .refusesEnding(m -> m.refuseStall(work -> Stage.of(work.kind) == Stage.POLL))
              .keptByAnyStart(m -> BACKGROUND.contains(m.work.kind) && !m.beatsAnotherPhase()),
          rule(POLL_WAKES_FOR_TIMERS)
              .refusesEnding(
                  m ->
                      m.past.refd > 0
                          && m.refuseStall(
                              work ->
                                  work.kind.isTimer()
                                      && work.deadline.delayMs() <= Trace.NEAR.toMillis()))
              .keptByAnyStart(TimerRules::waitedForItsTimer),
          rule(POLL_NO_WAIT_WITH_WORK)
              .refusesEnding(m -> m.refuseStall(work -> work.ref && isQueued(work)))
              .keptByAnyStart(
                  m ->
                      m.work.ref
                          && isQueued(m.work)
                          && m.past.background.isEmpty()
                          && !m.beatsAnotherPhase()),
          rule(POLL_CHAIN_YIELDS)
              .refusesStartAt(
                  Set.of(Kind.IO),
                  m ->
                      isChained(m.work)
                          && m.work.originRank >= m.at.admitsBefore
                          && m.refuseUnlessExplained(
                              "%1$s ran in the same phase in which it was queued"))
              .keptBy(
                  Kinds.outside(Stage.POLL),
                  m ->
                      m.past.phaseKind == Kind.IO
                          && m.past.background.last != null
                          && isChained(m.past.background.last)),
          // The order of callbacks cannot show whether these two rules hold, so the kit checks them
          // with separate measurements.
          rule(POLL_SLEEPS_WHEN_IDLE),
          rule(POLL_WAKES_ON_TIME),
          // This rule only grants a freedom, and needs no code. No other rule requires an order
          // among I/O callbacks, or requires background I/O to be complete by a certain time.
          rule(POLL_ANY_ORDER).places(BACKGROUND));

  private PollRules() {}

  private static boolean isQueued(Work work) {
    return work.kind == Kind.IMMEDIATE || work.kind == Kind.PENDING || work.kind == Kind.CLOSE;
  }

  private static boolean isChained(Work work) {
    return work.kind == Kind.IO && work.origin == Kind.IO;
  }
}
