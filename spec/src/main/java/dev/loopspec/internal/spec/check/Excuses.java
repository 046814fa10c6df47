package dev.loopspec.internal.spec.check;

import static dev.loopspec.internal.spec.check.RuleId.CALLBACKS_CALLS_RETURN;
import static dev.loopspec.internal.spec.check.RuleId.CALLBACKS_CANCELLED_NEVER_RUN;
import static dev.loopspec.internal.spec.check.RuleId.CALLBACKS_NEVER_INLINE;
import static dev.loopspec.internal.spec.check.RuleId.CALLBACKS_NONE_LOST;
import static dev.loopspec.internal.spec.check.RuleId.CALLBACKS_ONE_THREAD;
import static dev.loopspec.internal.spec.check.RuleId.CALLBACKS_RUN_ONCE;
import static dev.loopspec.internal.spec.check.RuleId.CHECK_AFTER_POLL;
import static dev.loopspec.internal.spec.check.RuleId.CHECK_IN_ORDER;
import static dev.loopspec.internal.spec.check.RuleId.CLOSE_AFTER_CHECK;
import static dev.loopspec.internal.spec.check.RuleId.CLOSE_BY_AGE;
import static dev.loopspec.internal.spec.check.RuleId.CLOSE_NEWEST_FIRST;
import static dev.loopspec.internal.spec.check.RuleId.DRAIN_AFTER_EACH_CALLBACK;
import static dev.loopspec.internal.spec.check.RuleId.DRAIN_MICROTASKS_IN_ORDER;
import static dev.loopspec.internal.spec.check.RuleId.DRAIN_TICKS_FIRST;
import static dev.loopspec.internal.spec.check.RuleId.DRAIN_TICKS_IN_ORDER;
import static dev.loopspec.internal.spec.check.RuleId.DRAIN_UNTIL_EMPTY;
import static dev.loopspec.internal.spec.check.RuleId.ERRORS_HANDLER_RUNS_NEXT;
import static dev.loopspec.internal.spec.check.RuleId.ERRORS_LOOP_GOES_ON;
import static dev.loopspec.internal.spec.check.RuleId.ERRORS_UNHANDLED_ENDS_LOOP;
import static dev.loopspec.internal.spec.check.RuleId.EXIT_BEFORE_EXIT;
import static dev.loopspec.internal.spec.check.RuleId.EXIT_ERRORS_HANDLED;
import static dev.loopspec.internal.spec.check.RuleId.EXIT_HANDLER_RUNS_LAST;
import static dev.loopspec.internal.spec.check.RuleId.EXIT_WHEN_IDLE;
import static dev.loopspec.internal.spec.check.RuleId.PENDING_AGAIN_AFTER_POLL;
import static dev.loopspec.internal.spec.check.RuleId.PENDING_BEFORE_POLL;
import static dev.loopspec.internal.spec.check.RuleId.PENDING_IN_ORDER;
import static dev.loopspec.internal.spec.check.RuleId.POLL_NO_WAIT_WITH_WORK;
import static dev.loopspec.internal.spec.check.RuleId.POLL_READY_IO_RUNS;
import static dev.loopspec.internal.spec.check.RuleId.PROMISES_ONE_QUEUE;
import static dev.loopspec.internal.spec.check.RuleId.PROMISES_STEPS;
import static dev.loopspec.internal.spec.check.RuleId.REJECTIONS_AFTER_THE_DRAIN;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_BY_LIST;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_CLOCK_READ_ONCE;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_DELAY_LIMITS;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_EARLIER_FIRST;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_EMPTIED_LIST;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_FIRST_PASS;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_INTERVAL_FROM_START;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_INTERVAL_REJOINS;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_LIST_KEEPS_PLACE;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_NOT_EARLY;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_OWN_REFRESH_IGNORED;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_REFRESH_REARMS;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_REFRESH_TOO_LATE;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_RUN_WHEN_DUE;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_SAME_DELAY_IN_ORDER;
import static dev.loopspec.internal.spec.check.RuleId.UNREF_DOES_NOT_HOLD;
import static dev.loopspec.internal.spec.check.RuleId.UNREF_REF_UNDOES;
import static dev.loopspec.internal.spec.check.RuleId.UNREF_STILL_RUNS;

import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Trace;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * The table of which violations are mere consequences of each broken rule.
 *
 * <p>One bug in a loop usually makes several rules object to the loop's trace. Each such objection
 * is called a refusal. Once a rule is assumed to be broken, the checker drops the refusals that
 * follow from the same bug: the broken rule "excuses" them. So the bug is reported once, and other
 * bugs can still be found. A rule that has no row here excuses only its own refusals.
 *
 * <p>The "drain" is the ticks and microtasks (together "jobs") that run after each callback,
 * followed by the reports of unhandled rejections.
 */
final class Excuses {
  private static final Set<RuleId> IN_ORDER =
      EnumSet.of(
          DRAIN_TICKS_IN_ORDER,
          DRAIN_MICROTASKS_IN_ORDER,
          TIMERS_SAME_DELAY_IN_ORDER,
          PENDING_IN_ORDER,
          CHECK_IN_ORDER);

  private static final List<Excuse> TABLE =
      List.of(
          broken(CALLBACKS_ONE_THREAD)
              // Once a callback has run on the wrong thread, only the rules about the order within
              // a queue are still enforced. If two callbacks have run at the same time, even those
              // rules are dropped.
              .afterItsFirstViolationExcuses(
                  m -> m.past.anyOverlap || m.past.running() != Work.NONE || !m.isBy(IN_ORDER)),
          broken(CALLBACKS_NEVER_INLINE).afterItsFirstViolationExcuses(m -> true),
          broken(CALLBACKS_RUN_ONCE)
              .excuses(m -> m.isBy(EXIT_WHEN_IDLE) && m.past.anyTimeoutRan)
              .afterItsFirstViolationExcuses(m -> true),
          broken(CALLBACKS_NONE_LOST).excuses(m -> isForLostWork(m)).suspectedLast(),
          broken(CALLBACKS_CANCELLED_NEVER_RUN)
              .excuses(m -> m.isBy(EXIT_WHEN_IDLE) && m.past.anyCancelled)
              .afterItsFirstViolationExcuses(m -> true),
          broken(CALLBACKS_CALLS_RETURN).afterItsFirstViolationExcuses(m -> true),
          broken(DRAIN_AFTER_EACH_CALLBACK)
              // A loop that skips a drain also reports rejections late, so excuse that. But do not
              // excuse it if a drain has just run all its jobs. That drain was not skipped, so it
              // should have reported the rejections.
              .excuses(
                  m ->
                      m.isBy(DRAIN_UNTIL_EMPTY)
                          || (isForLateReport(m) && (m.past.lastJob == null || m.past.hasJobs()))),
          broken(DRAIN_UNTIL_EMPTY)
              // Jobs that one drain has left in the queue may run in any later drain.
              .excuses(
                  m ->
                      m.past.hasJobs()
                          && (m.past.lastJob != null
                              || m.past.ticks.hasBefore(m.past.phaseRank)
                              || m.past.microtasks.hasBefore(m.past.phaseRank))
                          && (m.isBy(DRAIN_AFTER_EACH_CALLBACK) || isForLateReport(m))),
          broken(DRAIN_MICROTASKS_IN_ORDER).excuses(m -> m.isBy(RuleId.Group.PROMISES)),
          broken(PROMISES_ONE_QUEUE).suspectedFirst(),
          broken(PROMISES_STEPS)
              // If an await takes more microtasks than it should to resume, any kind of microtask
              // can overtake it.
              .excuses(
                  m ->
                      m.isBy(PROMISES_ONE_QUEUE) && m.past.scenario.kind(m.rival.id) == Kind.AWAIT),
          broken(TIMERS_NOT_EARLY)
              // If timers can fire early, the order of two timers cannot be inferred from their
              // deadlines alone.
              .excuses(
                  m ->
                      isInferred(m)
                          || isByAListRule(m)
                          || (m.isBy(TIMERS_EARLIER_FIRST)
                              && !m.rival.owedAt.precedesAtAnySpeed(m.work.deadline))
                          || (m.isBy(TIMERS_CLOCK_READ_ONCE) && m.work.queued < m.at.admitsBefore))
              .suspectedLast(),
          broken(TIMERS_RUN_WHEN_DUE)
              .excuses(
                  m ->
                      m.isBy(TIMERS_FIRST_PASS)
                          || m.isBy(TIMERS_REFRESH_TOO_LATE)
                          || isByAListRule(m))
              .suspectedLast(),
          broken(TIMERS_CLOCK_READ_ONCE).excuses(m -> isInferred(m) || isByAListRule(m)),
          broken(TIMERS_SAME_DELAY_IN_ORDER).excuses(m -> isInferred(m) || isByAListRule(m)),
          broken(TIMERS_EARLIER_FIRST).excuses(m -> isInferred(m) || isByAListRule(m)),
          broken(TIMERS_DELAY_LIMITS)
              // Node adjusts some delays before it uses them. A loop that does not may really wait
              // for a huge delay, or may throw when it is given one. It may also fail to repeat an
              // interval whose delay is zero. With any other unadjusted delay, only the order of
              // the timers can go wrong.
              .excuses(
                  m ->
                      (m.isBy(CALLBACKS_CALLS_RETURN) && endsArmingAHugeDelay(m.past.trace))
                          || m.involves(
                              timer ->
                                  m.past.scenario.callback(timer.id).delayMs() > Integer.MAX_VALUE)
                          || (m.rival.isRepeating()
                              && m.past.hasOddDelay(m.rival)
                              && m.past.isLost(m.rival))
                          || (m.past.timers.anyOddDelay && (isInferred(m) || isByAListRule(m)))
                          || (m.isBy(RuleId.Group.TIMERS)
                              && !TimerRules.isForDueTimer(m)
                              && m.involves(
                                  timer ->
                                      m.past.hasOddDelay(timer)
                                          && (timer.isRepeating() || !m.isBy(TIMERS_NOT_EARLY)))))
              .suspectedFirst(),
          broken(TIMERS_INTERVAL_FROM_START)
              .excuses(
                  m ->
                      m.isBy(RuleId.Group.TIMERS)
                          && (m.involves(Work::isRepeating)
                              || (m.past.timers.anyRepeated
                                  && (isInferred(m) || isByAListRule(m)))))
              .suspectedFirst(),
          broken(TIMERS_OWN_REFRESH_IGNORED)
              .excuses(m -> m.isBy(RuleId.Group.TIMERS) && m.rival.refreshedItself),
          broken(TIMERS_REFRESH_REARMS)
              .excuses(
                  m ->
                      m.involves(timer -> timer.refreshed)
                          || (m.past.timers.anyRefreshed && (isInferred(m) || isByAListRule(m))))
              .suspectedFirst(),
          broken(TIMERS_BY_LIST)
              // Node keeps one list of timers for each delay. A loop that simply runs timers in the
              // order of their deadlines has no such lists, so no rule about the lists applies.
              .excuses(Excuses::isByAListRule),
          broken(TIMERS_LIST_KEEPS_PLACE).suspectedFirst(),
          broken(TIMERS_EMPTIED_LIST)
              .excuses(
                  m ->
                      m.isBy(TIMERS_EARLIER_FIRST)
                          && TimerListRules.mayBeAheadAt(m.work.list().placeWhenDropped, m)),
          broken(TIMERS_INTERVAL_REJOINS)
              .excuses(
                  m ->
                      m.isBy(RuleId.Group.TIMERS)
                          && m.involves(timer -> timer.threw && timer.kind == Kind.INTERVAL))
              .suspectedFirst(),
          broken(PENDING_BEFORE_POLL)
              .letsItsCallbacksRunAnywhere()
              .suspectedLast()
              .excuses(m -> m.isBy(PENDING_AGAIN_AFTER_POLL)),
          broken(POLL_READY_IO_RUNS).letsItsCallbacksRunAnywhere().suspectedLast(),
          broken(CHECK_AFTER_POLL).letsItsCallbacksRunAnywhere().suspectedLast(),
          broken(CLOSE_AFTER_CHECK).letsItsCallbacksRunAnywhere().suspectedLast(),
          broken(CLOSE_BY_AGE).excuses(m -> m.isBy(CLOSE_NEWEST_FIRST)),
          broken(UNREF_DOES_NOT_HOLD)
              .excuses(m -> m.isBy(EXIT_WHEN_IDLE) && m.past.unrefd > 0)
              .suspectedFirst(),
          broken(UNREF_STILL_RUNS).excuses(m -> m.rival.everUnrefed).suspectedFirst(),
          broken(UNREF_REF_UNDOES)
              .excuses(
                  m ->
                      m.rival.everUnrefed
                          && m.rival.ref
                          && (m.isBy(CALLBACKS_NONE_LOST) || m.isBy(POLL_NO_WAIT_WITH_WORK)))
              .suspectedFirst(),
          broken(EXIT_BEFORE_EXIT)
              .letsItsCallbacksRunAnywhere()
              .excuses(m -> m.toEnd && m.past.beforeExit.runs > 0 && m.at != Position.ANYWHERE)
              .suspectedFirst(),
          broken(EXIT_HANDLER_RUNS_LAST).afterItsFirstViolationExcuses(m -> true),
          broken(EXIT_ERRORS_HANDLED)
              // An error that does not reach the error handler may end the loop.
              .excuses(
                  m ->
                      m.past.exitBegan()
                          && !m.past.errors.isEmpty()
                          && !m.isBy(EXIT_HANDLER_RUNS_LAST)
                          && m.isBy(RuleId.Group.EXIT)),
          broken(ERRORS_UNHANDLED_ENDS_LOOP).afterItsFirstViolationExcuses(m -> true),
          broken(ERRORS_HANDLER_RUNS_NEXT)
              // This covers two bugs. First, a loop may queue the error handler as a microtask. The
              // handler may still happen to run next, but the loop then goes on with the other
              // microtasks, ahead of the ticks. Second, a loop may call the error handler only
              // once. A later rejection then has no handler, and may end the loop.
              .excuses(
                  m ->
                      m.past.handledRank >= 0
                          && (endsOnARejection(m)
                              || (m.isBy(DRAIN_TICKS_FIRST)
                                  && (m.past.previous.kind == Kind.ERROR
                                      || (m.past.previous.kind == Kind.REJECTION
                                          && !m.past.scenario.handlesRejections())))))
              .afterItsFirstViolationExcuses(m -> true),
          broken(ERRORS_LOOP_GOES_ON)
              .excuses(
                  m ->
                      m.past.handledRank >= 0
                          && (isForLostWork(m) || (m.rival.kind == Kind.INTERVAL && m.rival.threw)))
              .suspectedFirst(),
          broken(REJECTIONS_AFTER_THE_DRAIN)
              // A loop that reports rejections late may stay alive in order to report them. A loop
              // that treats rejections as uncaught errors may end at any moment.
              .excuses(
                  m ->
                      m.isBy(RuleId.Group.REJECTIONS)
                          || isForLateReport(m)
                          || restartedForReport(m)
                          || (!m.past.rejections.isEmpty() && m.isBy(EXIT_WHEN_IDLE))
                          || endsOnARejection(m))
              .suspectedFirst());

  private static final Function<RuleId, Excuse> BY_RULE =
      Rulebook.table(
          RuleId.class,
          id -> TABLE.stream().filter(row -> row.rule == id).findFirst().orElse(broken(id)));

  private Excuses() {}

  static Excuse of(RuleId rule) {
    return BY_RULE.apply(rule);
  }

  /**
   * Whether the refusal is about work that never runs. An error that never reaches its handler does
   * not count, because a separate rule covers that case.
   */
  private static boolean isForLostWork(Move m) {
    return m.rival.kind != Kind.ERROR && m.past.isLost(m.rival);
  }

  /** Whether the loop ends while a rejection is on its way to the error handler. */
  private static boolean endsOnARejection(Move m) {
    return m.toEnd
        && m.past.rejections.first != null
        && m.past.goesToErrorHandler(m.past.rejections.first);
  }

  private static Excuse broken(RuleId rule) {
    return new Excuse(rule);
  }

  /**
   * Whether the refusal is about a due timer that did not run, where the timestamps alone do not
   * prove that the timer was due. The checker inferred it from another timer that has run.
   */
  private static boolean isInferred(Move m) {
    return TimerRules.isForDueTimer(m) && !m.rival.owedAt.surelyDueAt(m.at.readFrom);
  }

  private static boolean isByAListRule(Move m) {
    return m.isBy(TIMERS_BY_LIST)
        || m.isBy(TIMERS_LIST_KEEPS_PLACE)
        || m.isBy(TIMERS_INTERVAL_REJOINS);
  }

  private static boolean endsArmingAHugeDelay(Trace trace) {
    List<Event> events = trace.events();
    return !events.isEmpty()
        && Math.abs(trace.scenario().callback(events.get(events.size() - 1).callback()).delayMs())
            > Integer.MAX_VALUE;
  }

  /** Whether the only reason for a refusal is that a rejection has not been reported yet. */
  private static boolean isForLateReport(Move m) {
    return m.isBy(ERRORS_UNHANDLED_ENDS_LOOP)
        ? !m.past.errorWithNoHandler
        : m.isBy(RuleId.Group.REJECTIONS)
            && m.rival.kind == Kind.REJECTION
            && !m.isAt(RuleDefinition.Moment.START);
  }

  /**
   * Whether the beforeExit handler is running again, and a rejection was reported since the
   * handler's previous run.
   */
  private static boolean restartedForReport(Move m) {
    return m.isBy(EXIT_BEFORE_EXIT)
        && m.work.kind == Kind.BEFORE_EXIT
        && m.past.reportsRank > m.past.phaseRank;
  }
}
