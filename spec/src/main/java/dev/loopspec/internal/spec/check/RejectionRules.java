package dev.loopspec.internal.spec.check;

import static dev.loopspec.internal.spec.check.Kinds.JOBS;
import static dev.loopspec.internal.spec.check.Kinds.REPORTS;
import static dev.loopspec.internal.spec.check.RuleDefinition.rule;
import static dev.loopspec.internal.spec.check.RuleId.REJECTIONS_AFTER_THE_DRAIN;
import static dev.loopspec.internal.spec.check.RuleId.REJECTIONS_HANDLED_IN_BATCH;
import static dev.loopspec.internal.spec.check.RuleId.REJECTIONS_HANDLED_LATE;
import static dev.loopspec.internal.spec.check.RuleId.REJECTIONS_TOGETHER;
import static dev.loopspec.scenario.Trace.Ending.ENDED;
import static dev.loopspec.scenario.Trace.Ending.STALLED;

import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import java.util.List;

/**
 * The rules for promises that are rejected with no handler. To "report" such a rejection is to pass
 * it to the 'unhandledRejection' handler, or to the error handler if there is none. Node reports
 * all the waiting rejections together, in one batch.
 */
final class RejectionRules {

  static final List<RuleDefinition> ALL =
      List.of(
          rule(REJECTIONS_AFTER_THE_DRAIN)
              .after(
                  Event.Type.CANCEL,
                  (past, work, call) -> {
                    if (work.queue == past.rejections && !isInBatch(past, work)) {
                      past.take(work);
                    }
                  })
              .refusesUnusualStart(RejectionRules::refusesUnowedReport)
              .refusesStart(
                  REPORTS,
                  m ->
                      m.work.runs == 0
                          && (m.refuseOutOfOrder()
                              || (!isInBatch(m.past, m.work)
                                  && !followsAnnouncement(m)
                                  && refusesForJobs(m))))
              .refusesToGoOn(m -> m.refuseFor(m.past.rejections))
              .refusesToLeave(Stage.CHECK, m -> !m.at.heldByError && m.refuseFor(m.past.rejections))
              .refusesEnding(
                  m ->
                      m.endsAs(STALLED)
                          ? !m.past.isEnding()
                              && !m.past.hasJobs()
                              && !m.past.hasFatalRejection()
                              && m.past.rejections.first != null
                              && m.refuse(
                                  "the loop hung while %2$s was ready to run",
                                  m.past.rejections.first)
                          : m.endsAs(ENDED) && endsBeforeTheDrain(m))
              .places(REPORTS)
              .keptBy(REPORTS, m -> m.work.runs == 0 && !m.past.hasJobs()),
          rule(REJECTIONS_TOGETHER)
              .refusesStart(JOBS, m -> m.refuseFor(m.past.rejections, m.past.reportsRank))
              .refusesUnusualStart(
                  m ->
                      wasPassedOver(m)
                          && m.refuse(
                              "%1$s was not reported together with the other rejections that were unhandled at the same time"))
              .keptBy(
                  REPORTS, m -> m.work.runs == 0 && isInBatch(m.past, m.work) && m.past.hasJobs()),
          rule(REJECTIONS_HANDLED_IN_BATCH)
              .permits(m -> m.rival.cancelled && m.rival.queue == m.past.rejections),
          rule(REJECTIONS_HANDLED_LATE)
              .after(Event.Type.CANCEL, RejectionRules::announceIfReported)
              .refusesStart(
                  REPORTS,
                  m ->
                      m.work.runs == 0
                          ? !isInBatch(m.past, m.work) && m.refuseFor(m.past.handledLate)
                          : m.refuseOutOfOrder()
                              || m.refuseFor(m.past.rejections, m.past.reportsRank)
                              || (!followsAnnouncement(m) && refusesForJobs(m)))
              .refusesStart(
                  JOBS,
                  m ->
                      followsAnnouncement(m)
                          && (m.refuseFor(m.past.handledLate)
                              || (!m.past.hasFatalRejection() && m.refuseFor(m.past.rejections))))
              .refusesToGoOn(m -> m.refuseFor(m.past.handledLate))
              .refusesToLeave(
                  Stage.CHECK, m -> !m.at.heldByError && m.refuseFor(m.past.handledLate))
              .keptBy(REPORTS, m -> m.work.runs > 0 && !m.past.hasJobs()));

  private RejectionRules() {}

  private static boolean isInBatch(History past, Work rejection) {
    return rejection.queued < past.reportsRank;
  }

  /**
   * Whether a rejection is being reported after its batch skipped it. A batch may skip a rejection
   * that has been given a handler in the meantime, but the loop must not report that rejection
   * later.
   */
  private static boolean wasPassedOver(Move m) {
    return m.work.kind == Kind.REJECTION
        && m.work.waiting
        && m.work.runs == 0
        && m.work.cancelled
        && (m.past.previous.kind != Kind.REJECTION || m.past.previous.queued > m.work.queued);
  }

  private static boolean followsAnnouncement(Move m) {
    return m.past.previous.kind == Kind.REJECTION && m.past.previous.runs > 1;
  }

  private static boolean refusesForJobs(Move m) {
    return m.refuseFor(m.past.ticks) || m.refuseFor(m.past.microtasks);
  }

  private static boolean refusesUnowedReport(Move m) {
    return m.work.kind == Kind.EXIT
        ? endsBeforeTheDrain(m)
        : m.work.kind == Kind.REJECTION
            && !m.work.waiting
            && m.work.cancelledInTime
            && m.refuse("%1$s was reported though it had been handled");
  }

  /**
   * Whether an unhandled rejection ended the loop while ticks or microtasks were still waiting. A
   * rejection ends the loop only if the program has no handler to report it to. So the trace has no
   * event for the premature report, and the mistake shows only when the loop ends.
   */
  private static boolean endsBeforeTheDrain(Move m) {
    return m.past.hasFatalRejection() && !m.past.isEnding() && refusesForJobs(m);
  }

  /**
   * Queues the 'rejectionHandled' event if a rejection gets a handler after it was reported. In a
   * test program, the handler for that event has no callback of its own. It is the second run of
   * the rejection's callback, so that callback is queued again.
   */
  private static void announceIfReported(History past, Work rejection, Event call) {
    if (rejection.kind == Kind.REJECTION
        && rejection.runs == 1
        && !rejection.waiting
        && !rejection.cancelledInTime
        && past.scenario.callback(rejection.id).runs().size() > 1) {
      past.enqueue(rejection, past.handledLate);
    }
  }
}
