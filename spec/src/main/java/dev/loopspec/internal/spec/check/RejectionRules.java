package dev.loopspec.internal.spec.check;

import static dev.loopspec.internal.spec.check.Kinds.JOBS;
import static dev.loopspec.internal.spec.check.Kinds.REPORTS;
import static dev.loopspec.internal.spec.check.RuleDefinition.may;
import static dev.loopspec.internal.spec.check.RuleDefinition.must;
import static dev.loopspec.internal.spec.check.RuleDefinition.should;
import static dev.loopspec.scenario.Trace.Ending.ENDED;
import static dev.loopspec.scenario.Trace.Ending.STALLED;
import static java.util.Objects.requireNonNull;

import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import java.util.List;

/** The rules for promises that are rejected with no handler. */
final class RejectionRules {

  static final List<RuleDefinition> ALL =
      List.of(
          must("rejections.after-the-drain")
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
                                  "the loop stalled while %2$s was due", m.past.rejections.first)
                          : m.endsAs(ENDED) && endsBeforeTheDrain(m))
              .places(REPORTS)
              .keptBy(REPORTS, m -> m.work.runs == 0 && !m.past.hasJobs())
              // A report that waits may keep the loop alive, and one that is taken for an error may
              // end it, at any moment.
              .ifBrokenCovers(
                  m ->
                      m.isBy("rejections.")
                          || isForLateReport(m)
                          || restartedForReport(m)
                          || (!m.past.rejections.isEmpty()
                              && (m.isBy("exit.when-idle")
                                  || (m.toEnd
                                      && m.past.goesToErrorHandler(
                                          requireNonNull(m.past.rejections.first))))))
              .suspectedFirst(),
          should("rejections.together")
              .refusesStart(JOBS, m -> m.refuseFor(m.past.rejections, m.past.reportsRank))
              .refusesUnusualStart(
                  m -> wasPassedOver(m) && m.refuse("%1$s was reported apart from its batch"))
              .keptBy(
                  REPORTS, m -> m.work.runs == 0 && isInBatch(m.past, m.work) && m.past.hasJobs()),
          may("rejections.handled-in-batch")
              .permits(m -> m.rival.cancelled && m.rival.queue == m.past.rejections),
          should("rejections.handled-late")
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

  /** Whether a refusal is only that a rejection has yet to be reported. */
  static boolean isForLateReport(Move m) {
    return m.isBy("errors.unhandled-ends-loop")
        ? !m.past.errorWithNoHandler
        : m.isBy("rejections.")
            && m.rival.kind == Kind.REJECTION
            && !m.isAt(RuleDefinition.Moment.START);
  }

  /** Whether the beforeExit handler runs again after a report that followed its last run. */
  private static boolean restartedForReport(Move m) {
    return m.isBy("exit.before-exit")
        && m.work.kind == Kind.BEFORE_EXIT
        && m.past.reportsRank > m.past.phaseRank;
  }

  private static boolean isInBatch(History past, Work rejection) {
    return rejection.queued < past.reportsRank;
  }

  /** Whether this is a handled rejection that its batch has already left out. */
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

  /** A report that ends the loop is no callback, so only the end shows that it came early. */
  private static boolean endsBeforeTheDrain(Move m) {
    return m.past.hasFatalRejection() && !m.past.isEnding() && refusesForJobs(m);
  }

  /** The second run of a rejection is what the handler for 'rejectionHandled' does. */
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
