package dev.loopspec.internal.spec.check;

import static dev.loopspec.internal.spec.check.Kinds.IMMEDIATES;
import static dev.loopspec.internal.spec.check.Kinds.OF_A_PHASE;
import static dev.loopspec.internal.spec.check.RuleDefinition.rule;
import static dev.loopspec.internal.spec.check.RuleId.ERRORS_CHECK_EXTENDS;
import static dev.loopspec.internal.spec.check.RuleId.ERRORS_DRAIN_RESUMES;
import static dev.loopspec.internal.spec.check.RuleId.ERRORS_HANDLER_RUNS_NEXT;
import static dev.loopspec.internal.spec.check.RuleId.ERRORS_LOOP_GOES_ON;
import static dev.loopspec.internal.spec.check.RuleId.ERRORS_ONE_MORE_TURN;
import static dev.loopspec.internal.spec.check.RuleId.ERRORS_UNHANDLED_ENDS_LOOP;
import static dev.loopspec.internal.spec.check.RuleId.EXIT_WHEN_IDLE;
import static dev.loopspec.scenario.Trace.Ending.ENDED;
import static dev.loopspec.scenario.Trace.Ending.STALLED;

import dev.loopspec.scenario.Kind;
import java.util.List;
import java.util.Set;

/** The rules for errors that callbacks throw. */
final class ErrorRules {

  static final List<RuleDefinition> ALL =
      List.of(
          rule(ERRORS_UNHANDLED_ENDS_LOOP)
              .refusesUnusualStart(
                  m ->
                      m.work != m.past.exit
                          && !m.past.exitBegan()
                          && hasToEnd(m.past)
                          && m.refuse(EndingRules.TOO_LATE))
              .refusesEnding(
                  m ->
                      m.endsAs(STALLED)
                          && !m.past.exitBegan()
                          && hasToEnd(m.past)
                          && m.refuse("the loop did not end"))
              .keptAtEnd(m -> m.endsAs(ENDED) && hasToEnd(m.past)),
          rule(ERRORS_HANDLER_RUNS_NEXT)
              .refusesUnusualStart(
                  m ->
                      m.past.errors.first != m.work
                          && !m.past.exitBegan()
                          && m.refuseFor(m.past.errors))
              .refusesEnding(
                  m ->
                      (m.endsAs(ENDED) || m.endsAs(STALLED))
                          && !m.past.exitBegan()
                          && m.past.errors.first != null
                          && m.refuse("%2$s never ran", m.past.errors.first))
              .places(Set.of(Kind.ERROR))
              .keptBy(
                  Set.of(Kind.ERROR),
                  m ->
                      m.past.previous.threw
                          && (m.past.hasJobs() || m.beatsAnotherPhase() || m.past.refd > 0)),
          rule(ERRORS_LOOP_GOES_ON)
              .keptByAnyStart(m -> m.work.kind != Kind.ERROR && m.work.queued < m.past.handledRank),
          rule(ERRORS_ONE_MORE_TURN)
              .permits(m -> m.at.heldByError && m.isBy(EXIT_WHEN_IDLE))
              .refusesToTurn(
                  EndingRules.ASKING_IF_ALIVE,
                  m ->
                      m.at.heldByError
                          && m.next.next() == null
                          && m.refuseUnlessExplained(
                              "the loop ended without running one more turn after the error"))
              .afterLeaving(
                  Set.of(Stage.BEFORE_CHECK, Stage.CHECK),
                  (m, next) -> next.heldByError &= next.stage != Stage.CHECK)
              .keptBy(OF_A_PHASE, m -> m.past.refd == 0 && m.past.handledRank > m.past.phaseRank),
          rule(ERRORS_DRAIN_RESUMES)
              .permits(ErrorRules::letsTheDrainWait)
              .keptBy(OF_A_PHASE, m -> m.past.previous.kind == Kind.ERROR && m.past.hasJobs()),
          rule(ERRORS_CHECK_EXTENDS)
              .opens(
                  Stage.CHECK,
                  Stage.CHECK,
                  m -> m.at.ran() && m.past.phaseKind == Kind.IMMEDIATE && m.past.phaseThrew)
              .keptBy(IMMEDIATES, m -> m.at.repeated && m.at.age == Position.NEW));

  private ErrorRules() {}

  private static boolean hasToEnd(History past) {
    return past.errorWithNoHandler || (past.hasFatalRejection() && !past.hasJobs());
  }

  /**
   * Whether the queued ticks and microtasks may be postponed because an error has just been
   * handled. They may never be postponed beyond a check phase, or beyond the point where the loop
   * becomes idle.
   */
  private static boolean letsTheDrainWait(Move m) {
    return m.past.previous.kind == Kind.ERROR
        && m.past.thrower != Kind.MAIN
        && m.past.thrower != Kind.MICROTASK
        && m.isAt(RuleDefinition.Moment.GOING_ON)
        && !m.toEnd;
  }
}
