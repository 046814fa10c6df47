package dev.loopspec.internal.spec.check;

import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The waiting timers, and what has happened since the "current timer" began. The current timer is
 * the timer that began most recently.
 *
 * <p>As in Node, timers wait in one {@link TimerList} for each delay. A list's "place" is the time
 * by which Node sorts it among the other lists. The "drain" is the ticks and microtasks that run
 * after a callback.
 */
final class TimerHistory {
  final ListHeap heap = new ListHeap();

  /** The lists whose first timer was cancelled or refreshed. */
  final Set<TimerList> leftLists = new LinkedHashSet<>();

  /** The list of the current timer. It is null once a callback of another phase has begun. */
  @Nullable TimerList current;

  /**
   * The deadline for which the current timer ran. The next two fields are the time at which the
   * current timer began, and the time at which the callback before it ended.
   */
  Deadline ranFor = Deadline.NONE;

  long beganAt;
  long beganAfter;

  /**
   * The timer that was first in the current timer's list when the current timer ended. The next
   * three fields save the state that {@code next} had at that moment.
   */
  Work next = Work.NONE;

  Deadline nextDeadline = Deadline.NONE;
  Deadline nextOwedAt = Deadline.NONE;
  int nextQueued;

  /**
   * Whether the drain after the current timer has begun. The next two fields save the state that
   * the lists had when that drain began.
   */
  boolean draining;

  @Nullable Deadline soonestAtDrain;
  long earliestPlaceAtDrain;

  /**
   * Setting a timer makes Node read the clock. These two fields say when that last happened in the
   * timers phase: the first up to the start of the current timer's drain, and the second during
   * that drain.
   */
  long readBeforeDrain = Deadline.LONG_AGO;

  long readInDrain = Deadline.LONG_AGO;

  /**
   * Whether some timer may already have been due when the clock was read during the current timer's
   * drain.
   */
  boolean readWhileDue;

  /**
   * These three fields say whether, so far, any timer was refreshed, any interval repeated, and any
   * timer had a delay that Node rounds or replaces.
   */
  boolean anyRefreshed;

  boolean anyRepeated;
  boolean anyOddDelay;

  private long earliestInDrain;
  private final Map<Integer, TimerList> byDelay = new HashMap<>();

  TimerList list(int delayMs) {
    return byDelay.computeIfAbsent(delayMs, delay -> new TimerList(delay, heap));
  }

  /**
   * Records that a callback of any phase begins. Call this before removing the callback from its
   * queue.
   */
  void began(Work callback, int rank, long after, long time) {
    current = null;
    if (callback.kind.isTimer()) {
      ranFor = deadlineToRunFor(callback);
      beganAfter = after;
      beganAt = time;
      current = callback.list();
      current.lastRan = rank;
      current.placeWhenDropped = null;
      forgetLeavers(current);
      readBeforeDrain =
          callback.kind == Kind.INTERVAL ? time : Math.max(readBeforeDrain, readInDrain);
    }
    next = Work.NONE;
    draining = false;
    readWhileDue = false;
  }

  Deadline deadlineToRunFor(Work timer) {
    return isNextAndRefreshed(timer) ? nextDeadline : timer.deadline;
  }

  boolean isNextAndRefreshed(Work timer) {
    return timer == next && timer.waiting && timer.queued != nextQueued;
  }

  /** Records that a timer's callback has ended. An interval is already back in its list by now. */
  void ended() {
    if (current != null && current.first != null) {
      next = current.first;
      nextDeadline = next.deadline;
      nextOwedAt = next.owedAt;
      nextQueued = next.queued;
    }
  }

  /** Records that a tick, a microtask, a rejection report or the error handler begins. */
  void drainGoesOn() {
    if (current != null && !draining) {
      draining = true;
      Work soonest = heap.soonest();
      soonestAtDrain = soonest == null ? null : soonest.owedAt;
      earliestPlaceAtDrain = leftLists.isEmpty() ? heap.earliestDeadline() : Deadline.LONG_AGO;
      earliestInDrain = earliestPlaceAtDrain;
    }
  }

  /** Notes a call that sets or refreshes a timer, and so reads the clock. */
  void readClock(Event call, int delayMs, boolean beforeThePassEnds) {
    if (current != null && draining) {
      readInDrain = call.to();
      readWhileDue |= !beforeThePassEnds && earliestInDrain - Deadline.SLACK <= call.to();
      earliestInDrain = Math.min(earliestInDrain, call.from() + delayMs * Deadline.MS);
    } else if (current != null) {
      readBeforeDrain = call.to();
    }
  }

  /** Notes that a timer is about to be cancelled or refreshed. */
  void leaves(Work timer) {
    if (timer.queue instanceof TimerList list && list.first == timer) {
      if (list == current && !draining && timer.queued < list.lastRan) {
        // Nothing to record. The timers phase is about to look at this list again, and will then
        // give it a new place.
        return;
      }
      if (list.oldestLeft == null) {
        list.placeWhenLeft = list == current ? null : timer.owedAt;
        leftLists.add(list);
      }
      if (list.oldestLeft == null || timer.deadline.reading() < list.oldestLeft.reading()) {
        list.oldestLeft = timer.deadline;
      }
      list.newestLeft = timer.owedAt;
    }
  }

  void forgetLeavers(TimerList list) {
    if (list.oldestLeft != null) {
      list.oldestLeft = null;
      list.newestLeft = null;
      list.placeWhenLeft = null;
      leftLists.remove(list);
    }
  }
}
