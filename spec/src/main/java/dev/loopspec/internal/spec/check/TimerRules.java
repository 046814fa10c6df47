package dev.loopspec.internal.spec.check;

import static dev.loopspec.internal.spec.check.Kinds.TIMERS;
import static dev.loopspec.internal.spec.check.RuleDefinition.may;
import static dev.loopspec.internal.spec.check.RuleDefinition.must;
import static dev.loopspec.internal.spec.check.RuleDefinition.should;

import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Trace;
import java.util.List;
import java.util.Set;

/** The rules for when timers run. */
final class TimerRules {

  static final Set<Stage> PASSES = Set.of(Stage.FIRST_TIMERS, Stage.TIMERS);

  static final List<RuleDefinition> ALL =
      List.of(
          must("timers.not-early")
              .refusesStartAt(
                  TIMERS,
                  m ->
                      m.work.deadline.surelyNotDueAt(m.time)
                          && m.refuse("%1$s ran more than 2 ms before its delay was over"))
              .keptByAnyStart(TimerRules::waitedForItsTimer)
              // No deadline is known to be later than another by its time alone.
              .ifBrokenCovers(
                  m ->
                      isInferred(m)
                          || TimerListRules.isByAListRule(m)
                          || (m.isBy("timers.earlier-first")
                              && !m.rival.owedAt.precedesAtAnySpeed(m.work.deadline))
                          || (m.isBy("timers.clock-read-once")
                              && m.work.queued < m.at.admitsBefore))
              .suspectedLast(),
          must("timers.run-when-due")
              .refusesToLeave(Stage.TIMERS, TimerRules::refusesForDueTimer)
              .places(TIMERS)
              .keptBy(TIMERS, TimerRules::wasOwed)
              .ifBrokenCovers(
                  m ->
                      m.isBy("timers.first-pass")
                          || m.isBy("timers.refresh-too-late")
                          || TimerListRules.isByAListRule(m))
              .suspectedLast(),
          may("timers.pass-skipped")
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
          must("timers.first-pass")
              .refusesToLeave(Stage.FIRST_TIMERS, TimerRules::refusesForDueTimer)
              .keptBy(TIMERS, m -> m.at.stage == Stage.FIRST_TIMERS && wasOwed(m)),
          must("timers.clock-read-once")
              .refusesStartAt(
                  TIMERS,
                  m ->
                      (m.work.queued >= m.at.admitsBefore
                              || m.work.deadline.surelyNotDueAt(m.at.readBy))
                          && !m.work.deadline.surelyNotDueAt(m.time)
                          && m.refuseUnlessExplained(
                              "%1$s ran in a pass that began before it was due"))
              .keptBy(
                  Kinds.outside(Stage.TIMERS),
                  m ->
                      m.past.phaseKind.isTimer()
                          && m.past.timers.heap.hasOwedBy(m.past.lastEnd - Deadline.SLACK))
              .ifBrokenCovers(m -> isInferred(m) || TimerListRules.isByAListRule(m)),
          must("timers.same-delay-in-order")
              .refusesStartAt(
                  TIMERS,
                  m ->
                      m.work.older != null && m.refuseFor(m.work.list(), m.work.deadline.reading()))
              .keptBy(TIMERS, m -> m.work.older == null && m.work.newer != null)
              .ifBrokenCovers(m -> isInferred(m) || TimerListRules.isByAListRule(m)),
          must("timers.earlier-first")
              .refusesStartAt(
                  TIMERS,
                  m ->
                      m.past.timers.heap.any(
                          m.work.deadline.latest(),
                          head -> precedes(head, m.work) && m.refuseFor(head)))
              .keptBy(
                  TIMERS,
                  m -> m.past.timers.heap.any(Long.MAX_VALUE, head -> precedes(m.work, head)))
              .ifBrokenCovers(m -> isInferred(m) || TimerListRules.isByAListRule(m)),
          must("timers.delay-limits")
              .keptBy(
                  TIMERS,
                  m ->
                      m.work.older == null
                          && (m.past.hasOddDelay(m.work)
                              || (m.work.newer != null && m.past.hasOddDelay(m.work.newer))))
              // A delay that is too long may be waited for in full or make its call fail, and an
              // interval of none may not repeat. Any other may only take another place.
              .ifBrokenCovers(
                  m ->
                      (m.isBy("callbacks.calls-return") && endsArmingAHugeDelay(m.past.trace))
                          || m.involves(
                              timer ->
                                  m.past.scenario.callback(timer.id).delayMs() > Integer.MAX_VALUE)
                          || (m.rival.isRepeating()
                              && m.past.hasOddDelay(m.rival)
                              && m.past.isLost(m.rival))
                          || (m.past.timers.anyOddDelay
                              && (isInferred(m) || TimerListRules.isByAListRule(m)))
                          || (m.isBy("timers.")
                              && !isForDueTimer(m)
                              && m.involves(
                                  timer ->
                                      m.past.hasOddDelay(timer)
                                          && (timer.isRepeating() || !m.isBy("timers.not-early")))))
              .suspectedFirst(),
          must("timers.interval-from-start")
              .after(Event.Type.END, TimerRules::repeat)
              .keptBy(
                  TIMERS,
                  m ->
                      m.work.isRepeating()
                          && (waitedForItsTimer(m) || m.work.deadline.surelyDueAt(m.past.lastEnd)))
              .ifBrokenCovers(
                  m ->
                      m.isBy("timers.")
                          && (m.involves(Work::isRepeating)
                              || (m.past.timers.anyRepeated
                                  && (isInferred(m) || TimerListRules.isByAListRule(m)))))
              .suspectedFirst(),
          should("timers.own-refresh-ignored")
              .after(Event.Type.REFRESH, TimerRules::ignoreOwnRefresh)
              .keptBy(
                  TIMERS,
                  m -> m.work.refreshedItself && m.work.deadline.surelyDueAt(m.past.lastEnd))
              .ifBrokenCovers(m -> m.isBy("timers.") && m.rival.refreshedItself),
          must("timers.refresh-rearms")
              .after(Event.Type.REFRESH, TimerRules::refresh)
              .keptBy(TIMERS, m -> m.work.refreshed)
              .ifBrokenCovers(
                  m ->
                      m.involves(timer -> timer.refreshed)
                          || (m.past.timers.anyRefreshed
                              && (isInferred(m) || TimerListRules.isByAListRule(m))))
              .suspectedFirst(),
          should("timers.refresh-too-late")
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
                      m.isBy("timers.")
                          && !m.isBy("timers.refresh-too-late")
                          && m.isAt(RuleDefinition.Moment.START_AT)
                          && mayHaveBeenPicked(m))
              .refusesStartAt(
                  TIMERS,
                  m ->
                      m.work.queued < m.past.brokenOffRank
                          && mayHaveBeenPicked(m)
                          && m.refuse("%1$s ran though it was refreshed before an error"))
              .refusesStartAt(TIMERS, m -> m.work != m.past.timers.next && refusesForPicked(m))
              .refusesToLeave(Stage.FIRST_TIMERS, TimerRules::refusesForPicked)
              .refusesToLeave(Stage.TIMERS, TimerRules::refusesForPicked)
              .keptBy(TIMERS, m -> mayHaveBeenPicked(m) && m.work.deadline.surelyNotDueAt(m.time)),
          // Every comparison that a Deadline makes allows for it.
          may("timers.clock-slack"),
          may("timers.extra-pass")
              .opens(Stage.FIRST_TIMERS, Stage.FIRST_TIMERS, TimerRules::mayPassAgain)
              .opens(Stage.TIMERS, Stage.TIMERS, TimerRules::mayPassAgain)
              .keptBy(TIMERS, m -> m.at.repeated && m.at.age == Position.NEW));

  private TimerRules() {}

  /** timers.delay-limits: what a delay counts as. */
  static int delayMs(double given) {
    return given >= 1 && given <= Integer.MAX_VALUE ? (int) given : 1;
  }

  private static boolean endsArmingAHugeDelay(Trace trace) {
    List<Event> events = trace.events();
    return !events.isEmpty()
        && Math.abs(trace.scenario().callback(events.get(events.size() - 1).callback()).delayMs())
            > Integer.MAX_VALUE;
  }

  static boolean waitedForItsTimer(Move m) {
    return m.work.kind.isTimer()
        && m.work.deadline.surelyNotDueAt(m.past.lastEnd)
        && !m.work.deadline.surelyNotDueAt(m.time);
  }

  /** Whether a timer of another delay is surely ahead of this one by its deadline. */
  static boolean precedes(Work other, Work timer) {
    return other.list != timer.list && other.owedAt.surelyPrecedes(timer.deadline);
  }

  private static boolean wasOwed(Move m) {
    return m.work.owedAt.surelyDueAt(m.at.readFrom) && m.beatsAnotherPhase();
  }

  /** A timer is due by the time of the pass, or because the pass ran a later one. */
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

  private static boolean isForDueTimer(Move m) {
    return m.isBy("timers.run-when-due") || m.isBy("timers.first-pass");
  }

  /** Whether a refusal for a due timer rests on another timer having run at its right time. */
  private static boolean isInferred(Move m) {
    return isForDueTimer(m) && !m.rival.owedAt.surelyDueAt(m.at.readFrom);
  }

  private static boolean erred(Move m) {
    return m.past.handledRank > m.past.phaseRank;
  }

  private static void repeat(History past, Work timer, Event end) {
    TimerHistory timers = past.timers;
    if (timer.kind == Kind.INTERVAL && !timer.cancelled) {
      // Node read its clock after the deadline that it ran for, unless the trace shows otherwise.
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
      // If the callback dropped the list, this makes a new one with a later place.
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

  /** After an error in a timer or a tick Node picks anew. */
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
