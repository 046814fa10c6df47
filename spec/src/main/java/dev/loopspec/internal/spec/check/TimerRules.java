package dev.loopspec.internal.spec.check;

import static dev.loopspec.internal.spec.check.Kinds.TIMERS;
import static dev.loopspec.internal.spec.check.RuleDefinition.rule;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_CLOCK_READ_ONCE;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_CLOCK_SLACK;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_DELAY_LIMITS;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_EARLIER_FIRST;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_EXTRA_PASS;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_FIRST_PASS;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_INTERVAL_FROM_START;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_NOT_EARLY;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_OWN_REFRESH_IGNORED;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_PASS_SKIPPED;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_REFRESH_REARMS;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_REFRESH_TOO_LATE;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_RUN_WHEN_DUE;
import static dev.loopspec.internal.spec.check.RuleId.TIMERS_SAME_DELAY_IN_ORDER;

import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import java.util.List;
import java.util.Set;

/** The rules for when timers run. */
final class TimerRules {

  static final Set<Stage> PASSES = Set.of(Stage.FIRST_TIMERS, Stage.TIMERS);

  static final List<RuleDefinition> ALL =
      List.of(
          rule(TIMERS_NOT_EARLY)
              .refusesStartAt(
                  TIMERS,
                  m ->
                      m.work.deadline.surelyNotDueAt(m.time)
                          && m.refuse("%1$s ran more than 2 ms before its delay was over"))
              .keptByAnyStart(TimerRules::waitedForItsTimer),
          rule(TIMERS_RUN_WHEN_DUE)
              .refusesToLeave(Stage.TIMERS, TimerRules::refusesForDueTimer)
              .places(TIMERS)
              .keptBy(TIMERS, TimerRules::wasOwed),
          rule(TIMERS_PASS_SKIPPED)
              .permits(m -> isForDueTimer(m) && !m.at.ran() && m.at.readFrom < m.at.restsUntil)
              .afterLeaving(
                  PASSES,
                  (m, next) -> {
                    if (m.at.ran()) {
                      TimerHistory timers = m.past.timers;
                      boolean passMayHaveGoneOn =
                          timers.draining
                              && (erred(m)
                                  || timers.earliestPlaceAtDrain - Deadline.SLACK <= m.at.readBy);
                      next.restsUntil =
                          (passMayHaveGoneOn
                                  ? Math.max(timers.readBeforeDrain, timers.readInDrain)
                                  : timers.readBeforeDrain)
                              + Deadline.MS
                              + Deadline.SLACK;
                    }
                  }),
          rule(TIMERS_FIRST_PASS)
              .refusesToLeave(Stage.FIRST_TIMERS, TimerRules::refusesForDueTimer)
              .keptBy(TIMERS, m -> m.at.stage == Stage.FIRST_TIMERS && wasOwed(m)),
          rule(TIMERS_CLOCK_READ_ONCE)
              .refusesStartAt(
                  TIMERS,
                  m ->
                      (m.work.queued >= m.at.admitsBefore
                              || m.work.deadline.surelyNotDueAt(m.at.readBy))
                          && !m.work.deadline.surelyNotDueAt(m.time)
                          && m.refuseUnlessExplained(
                              "%1$s ran in a timers phase that began before it was due"))
              .keptBy(
                  Kinds.outside(Stage.TIMERS),
                  m ->
                      m.past.phaseKind.isTimer()
                          && m.past.timers.heap.hasOwedBy(m.past.lastEnd - Deadline.SLACK)),
          rule(TIMERS_SAME_DELAY_IN_ORDER)
              .refusesStartAt(
                  TIMERS,
                  m ->
                      m.work.older != null && m.refuseFor(m.work.list(), m.work.deadline.reading()))
              .keptBy(TIMERS, m -> m.work.older == null && m.work.newer != null),
          rule(TIMERS_EARLIER_FIRST)
              .refusesStartAt(
                  TIMERS,
                  m ->
                      m.past.timers.heap.any(
                          m.work.deadline.latest(),
                          head -> precedes(head, m.work) && m.refuseFor(head)))
              .keptBy(
                  TIMERS,
                  m -> m.past.timers.heap.any(Long.MAX_VALUE, head -> precedes(m.work, head))),
          rule(TIMERS_DELAY_LIMITS)
              .keptBy(
                  TIMERS,
                  m ->
                      m.work.older == null
                          && (m.past.hasOddDelay(m.work)
                              || (m.work.newer != null && m.past.hasOddDelay(m.work.newer)))),
          rule(TIMERS_INTERVAL_FROM_START)
              .after(Event.Type.END, TimerRules::repeat)
              .keptBy(
                  TIMERS,
                  m ->
                      m.work.isRepeating()
                          && (waitedForItsTimer(m) || m.work.deadline.surelyDueAt(m.past.lastEnd))),
          rule(TIMERS_OWN_REFRESH_IGNORED)
              .after(Event.Type.REFRESH, TimerRules::ignoreOwnRefresh)
              .keptBy(
                  TIMERS,
                  m -> m.work.refreshedItself && m.work.deadline.surelyDueAt(m.past.lastEnd)),
          rule(TIMERS_REFRESH_REARMS)
              .after(Event.Type.REFRESH, TimerRules::refresh)
              .keptBy(TIMERS, m -> m.work.refreshed),
          rule(TIMERS_REFRESH_TOO_LATE)
              .after(
                  Event.Type.END,
                  (past, work, end) -> {
                    if (work.kind.isTimer()) {
                      past.timers.ended();
                    } else if (work.kind == Kind.ERROR
                        && (past.thrower.isTimer() || past.thrower == Kind.TICK)) {
                      past.brokenOffRank = past.rank;
                    }
                  })
              .permits(
                  m ->
                      m.isBy(RuleId.Group.TIMERS)
                          && !m.isBy(TIMERS_REFRESH_TOO_LATE)
                          && m.isAt(RuleDefinition.Moment.START_AT)
                          && mayHaveBeenPicked(m))
              .refusesStartAt(
                  TIMERS,
                  m ->
                      m.work.queued < m.past.brokenOffRank
                          && mayHaveBeenPicked(m)
                          && m.refuse(
                              "%1$s ran though it had just been refreshed. Node would have postponed it, because the previous timer or one of its ticks threw an error"))
              .refusesStartAt(TIMERS, m -> m.work != m.past.timers.next && refusesForPicked(m))
              .refusesToLeave(Stage.FIRST_TIMERS, TimerRules::refusesForPicked)
              .refusesToLeave(Stage.TIMERS, TimerRules::refusesForPicked)
              .keptBy(TIMERS, m -> mayHaveBeenPicked(m) && m.work.deadline.surelyNotDueAt(m.time)),
          // This rule needs no code here, because every comparison in Deadline already allows for
          // the 2 ms by which the clock may lag.
          rule(TIMERS_CLOCK_SLACK),
          rule(TIMERS_EXTRA_PASS)
              .opens(Stage.FIRST_TIMERS, Stage.FIRST_TIMERS, TimerRules::mayPassAgain)
              .opens(Stage.TIMERS, Stage.TIMERS, TimerRules::mayPassAgain)
              .keptBy(TIMERS, m -> m.at.repeated && m.at.age == Position.NEW));

  private TimerRules() {}

  /**
   * Converts a delay that the program passed into the delay that Node really uses, as the rule
   * timers.delay-limits describes.
   */
  static int delayMs(double given) {
    return given >= 1 && given <= Integer.MAX_VALUE ? (int) given : 1;
  }

  static boolean waitedForItsTimer(Move m) {
    return m.work.kind.isTimer()
        && m.work.deadline.surelyNotDueAt(m.past.lastEnd)
        && !m.work.deadline.surelyNotDueAt(m.time);
  }

  /** Whether {@code other} has a different delay from {@code timer}, and is certainly due first. */
  static boolean precedes(Work other, Work timer) {
    return other.list != timer.list && other.owedAt.surelyPrecedes(timer.deadline);
  }

  private static boolean wasOwed(Move m) {
    return m.work.owedAt.surelyDueAt(m.at.readFrom) && m.beatsAnotherPhase();
  }

  /**
   * Rejects leaving the timers phase while a timer is due. A timer is known to be due either from
   * the timestamps, or because the phase has run a timer with a later deadline.
   */
  private static boolean refusesForDueTimer(Move m) {
    Position pass = m.at;
    TimerHistory timers = m.past.timers;
    Deadline last = pass.ran() && timers.current != null ? timers.ranFor : Deadline.NONE;
    long latest = Math.max(Math.max(pass.readFrom, pass.reached), last.latest());
    return timers.heap.hasOwedBy(latest)
        && timers.heap.any(
            latest,
            head ->
                (pass.foundDue(head.owedAt) || head.owedAt.precedesAtAnySpeed(last))
                    && m.refuseFor(head));
  }

  static boolean isForDueTimer(Move m) {
    return m.isBy(TIMERS_RUN_WHEN_DUE) || m.isBy(TIMERS_FIRST_PASS);
  }

  private static boolean erred(Move m) {
    return m.past.handledRank > m.past.phaseRank;
  }

  private static void repeat(History past, Work timer, Event end) {
    TimerHistory timers = past.timers;
    if (timer.kind == Kind.INTERVAL && !timer.cancelled) {
      // The interval's next delay counts from the time that Node read from the clock just before
      // the callback. That time lies between the end of the previous callback and the start of this
      // one. It is also no earlier than the deadline for which the interval has just run, unless
      // the trace shows that the interval ran early.
      long from =
          timers.ranFor.surelyNotDueAt(timers.beganAt)
              ? timers.beganAfter
              : Math.max(timers.beganAfter, timers.ranFor.earliest());
      past.arm(timer, past.phaseRank, from, timers.beganAt);
      timers.anyRepeated = true;
    }
  }

  private static boolean isOwnRefresh(History past, Work timer) {
    return timer.kind == Kind.INTERVAL && timer == past.running();
  }

  private static void ignoreOwnRefresh(History past, Work timer, Event call) {
    if (!timer.cancelled && isOwnRefresh(past, timer)) {
      timer.refreshedItself = true;
      // Node keeps one list of timers for each delay. If the callback has emptied the interval's
      // list, Node has deleted that list. The refresh then creates a new list, which is due later
      // than the old list was.
      TimerList list = timer.list();
      if (list.isEmpty() && list.lastJoined.reading() > past.phaseRank) {
        list.lastJoined = Deadline.after(past.rank, call.from(), call.to(), list.delayMs);
      }
    }
  }

  private static void refresh(History past, Work timer, Event call) {
    if (!timer.cancelled && !isOwnRefresh(past, timer)) {
      past.arm(timer, past.rank, call.from(), call.to());
      timer.refreshed = true;
      past.timers.anyRefreshed = true;
    }
  }

  private static boolean mayHaveBeenPicked(Move m) {
    TimerHistory timers = m.past.timers;
    return m.at.ran()
        && timers.isNextAndRefreshed(m.work)
        && timers.nextQueued < m.at.admitsBefore
        && !timers.nextDeadline.surelyNotDueAt(m.at.readBy);
  }

  /**
   * Refuses a step that skips the timer which Node has already picked to run next. After a timer's
   * callback, Node picks the next due timer before it runs the ticks and microtasks. It then runs
   * the picked timer even if a tick or a microtask has refreshed it. Nothing is refused after an
   * error in a timer or a tick, because Node then picks again.
   */
  private static boolean refusesForPicked(Move m) {
    TimerHistory timers = m.past.timers;
    return timers.isNextAndRefreshed(timers.next)
        && m.at.ran()
        && m.past.brokenOffRank < m.past.phaseRank
        && timers.nextQueued < m.at.owesBefore
        && (m.at.foundDue(timers.nextOwedAt) || timers.nextOwedAt.precedesAtAnySpeed(timers.ranFor))
        && m.refuseFor(timers.next);
  }

  private static boolean mayPassAgain(Move m) {
    TimerHistory timers = m.past.timers;
    return timers.readWhileDue
        && m.at.ran()
        && (erred(m) || timers.soonestAtDrain == null || !m.at.foundDue(timers.soonestAtDrain));
  }
}
