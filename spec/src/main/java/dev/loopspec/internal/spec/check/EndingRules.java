package dev.loopspec.internal.spec.check;

import static dev.loopspec.internal.spec.check.Kinds.MICROTASKS;
import static dev.loopspec.internal.spec.check.Kinds.REPORTS;
import static dev.loopspec.internal.spec.check.RuleDefinition.rule;
import static dev.loopspec.internal.spec.check.RuleId.EXIT_BEFORE_EXIT;
import static dev.loopspec.internal.spec.check.RuleId.EXIT_ERRORS_HANDLED;
import static dev.loopspec.internal.spec.check.RuleId.EXIT_HANDLER_RUNS_LAST;
import static dev.loopspec.internal.spec.check.RuleId.EXIT_MICROTASKS_RUN;
import static dev.loopspec.internal.spec.check.RuleId.EXIT_REJECTIONS_REPORTED;
import static dev.loopspec.internal.spec.check.RuleId.EXIT_WHEN_IDLE;
import static dev.loopspec.internal.spec.check.RuleId.UNREF_DOES_NOT_HOLD;
import static dev.loopspec.internal.spec.check.RuleId.UNREF_REF_UNDOES;
import static dev.loopspec.internal.spec.check.RuleId.UNREF_STILL_RUNS;
import static dev.loopspec.scenario.Trace.Ending.ENDED;
import static dev.loopspec.scenario.Trace.Ending.STALLED;

import dev.loopspec.scenario.Kind;
import java.util.List;
import java.util.Set;

/** The rules for what keeps a loop alive, and how it ends. */
final class EndingRules {

  static final Set<Stage> ASKING_IF_ALIVE = Set.of(Stage.START, Stage.RESTART, Stage.TIMERS);

  static final String TOO_LATE = "%1$s ran after the loop should have ended";

  static final List<RuleDefinition> ALL =
      List.of(
          rule(EXIT_WHEN_IDLE)
              .refusesToTurn(
                  ASKING_IF_ALIVE,
                  m ->
                      m.past.refd == 0
                          && m.next == m.at.stage.next()
                          && m.refuse("%1$s ran though nothing kept the loop alive"))
              .refusesEnding(
                  m ->
                      m.stallsInATurn()
                          && m.past.refd == 0
                          && m.refuse("the loop did not end, though nothing kept it alive"))
              .keptAtEnd(m -> m.endsAs(ENDED) && !m.past.exitAsked && !m.past.errorWithNoHandler),
          rule(UNREF_DOES_NOT_HOLD).keptAtEnd(m -> m.endsAs(ENDED) && m.past.unrefd > 0),
          rule(UNREF_STILL_RUNS)
              .keptBy(Set.of(Kind.TIMEOUT, Kind.INTERVAL, Kind.IMMEDIATE), m -> !m.work.ref),
          rule(UNREF_REF_UNDOES)
              .keptBy(
                  Set.of(Kind.TIMEOUT, Kind.INTERVAL, Kind.IMMEDIATE),
                  m -> m.work.ref && m.work.everUnrefed && m.past.refd == 1),
          rule(EXIT_BEFORE_EXIT)
              .refusesUnusualStart(
                  m ->
                      m.work.kind == Kind.BEFORE_EXIT
                          && m.past.phaseKind == Kind.BEFORE_EXIT
                          && m.past.refd == 0
                          && m.past.handledRank < m.past.phaseRank
                          && m.refuse(
                              "%1$s ran again, though its previous run had scheduled no work"))
              .refusesToTurn(
                  Set.of(Stage.IDLE),
                  m -> m.past.beforeExit != Work.NONE && m.refuseFor(m.past.beforeExit))
              .places(Set.of(Kind.BEFORE_EXIT))
              .keptBy(Set.of(Kind.BEFORE_EXIT), m -> m.at.stage == Stage.IDLE),
          rule(EXIT_HANDLER_RUNS_LAST)
              .refusesUnusualStart(
                  m ->
                      (m.past.exitBegan()
                              ? !mayFollowExit(m)
                              : m.past.exitAsked && m.work != m.past.exit)
                          && m.refuse(TOO_LATE))
              .refusesEnding(
                  m ->
                      m.endsAs(ENDED)
                          ? m.past.exit.waiting && m.refuseFor(m.past.exit)
                          : m.endsAs(STALLED)
                              && (m.past.exitAsked || m.past.exitBegan())
                              && m.refuse("the loop did not end"))
              .places(Set.of(Kind.EXIT))
              .keptAtEnd(m -> m.endsAs(ENDED) && (m.past.exitBegan() || m.past.exitAsked)),
          rule(EXIT_MICROTASKS_RUN)
              .refusesUnusualStart(
                  m -> m.past.exitBegan() && m.work.kind == Kind.MICROTASK && m.refuseOutOfOrder())
              .refusesEnding(
                  m -> m.endsAs(ENDED) && drainsAfterExit(m.past) && m.refuseFor(m.past.microtasks))
              .keptBy(MICROTASKS, m -> m.past.exitBegan()),
          rule(EXIT_REJECTIONS_REPORTED)
              .refusesUnusualStart(
                  m ->
                      m.past.exitBegan()
                          && m.work.kind == Kind.REJECTION
                          && (m.refuseOutOfOrder()
                              || (m.work.queued >= m.past.reportsRank
                                  && m.refuseFor(m.past.microtasks))))
              .refusesUnusualStart(
                  m ->
                      m.past.exitBegan()
                          && m.work.kind == Kind.MICROTASK
                          && m.refuseFor(m.past.rejections, m.past.reportsRank))
              .refusesEnding(
                  m ->
                      m.endsAs(ENDED)
                          && drainsAfterExit(m.past)
                          && !m.past.hasFatalRejection()
                          && m.refuseFor(m.past.rejections))
              .keptBy(REPORTS, m -> m.past.exitBegan()),
          rule(EXIT_ERRORS_HANDLED)
              .refusesUnusualStart(
                  m ->
                      m.past.exitBegan()
                          && m.work.kind != Kind.ERROR
                          && (m.refuseFor(m.past.errors)
                              || ((m.past.exit.threw || m.past.errorWithNoHandler)
                                  && m.refuse(TOO_LATE))))
              .refusesEnding(
                  m ->
                      m.endsAs(ENDED)
                          && m.past.exitBegan()
                          && m.past.errors.first != null
                          && m.refuse("%2$s never ran", m.past.errors.first))
              .keptBy(Set.of(Kind.ERROR), m -> m.past.exitBegan()));

  private EndingRules() {}

  /** Whether the starting callback is one of the few that may run after the 'exit' handler. */
  private static boolean mayFollowExit(Move m) {
    return m.work.waiting
        && (m.work.kind == Kind.ERROR
            ? m.past.scenario.handlesErrors()
            : (m.work.kind == Kind.MICROTASK
                    || (m.work.kind == Kind.REJECTION && !m.past.hasFatalRejection()))
                && !m.past.exitAsked
                && !m.past.endedByError);
  }

  private static boolean drainsAfterExit(History past) {
    return past.exitBegan()
        && !past.exitAsked
        && !past.endedByError
        && !past.errorWithNoHandler
        && !past.exit.threw;
  }
}
