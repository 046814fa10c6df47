package dev.loopspec.internal.spec.check;

import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The waiting timers, and what has happened since the latest one began. */
final class TimerHistory {
  final ListHeap heap = new ListHeap();

  /** The lists whose first timer has left without running. */
  final Set<TimerList> leftLists = new LinkedHashSet<>();

  /** The list of the timer that began last, while no other phase's callback has. */
  @Nullable TimerList current;

  /** The deadline that this timer ran for, and when and after what it began. */
  Deadline ranFor = Deadline.NONE;

  long beganAt;
  long beganAfter;

  /** The timer behind it when it ended, and that one's state at the time. */
  Work next = Work.NONE;

  Deadline nextDeadline = Deadline.NONE;
  Deadline nextOwedAt = Deadline.NONE;
  int nextQueued;

  /** Whether its drain has begun, and how the lists stood then. */
  boolean draining;

  @Nullable Deadline soonestAtDrain;
  long earliestPlaceAtDrain;

  /** The latest readings of the clock among timers: before that drain, and in it. */
  long readBeforeDrain = Deadline.LONG_AGO;

  long readInDrain = Deadline.LONG_AGO;

  /** Whether a reading in that drain can have found a timer due. */
  boolean readWhileDue;

  /** Whether the trace so far has any such timer. */
  boolean anyRefreshed;

  boolean anyRepeated;
  boolean anyOddDelay;

  private long earliestInDrain;
  private final Map<Integer, TimerList> byDelay = new HashMap<>();

  TimerList list(int delayMs) {
    return byDelay.computeIfAbsent(delayMs, delay -> new TimerList(delay, heap));
  }

  /** Notes that a callback of any phase begins, before it is taken from its queue. */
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

  /** Notes that a timer has ended, and is back in its list if it repeats. */
  void ended() {
    if (current != null && current.first != null) {
      next = current.first;
      nextDeadline = next.deadline;
      nextOwedAt = next.owedAt;
      nextQueued = next.queued;
    }
  }

  /** Notes that a job or an error handler begins. */
  void drainGoesOn() {
    if (current != null && !draining) {
      draining = true;
      Work soonest = heap.soonest();
      soonestAtDrain = soonest == null ? null : soonest.owedAt;
      earliestPlaceAtDrain = leftLists.isEmpty() ? heap.earliestDeadline() : Deadline.LONG_AGO;
      earliestInDrain = earliestPlaceAtDrain;
    }
  }

  /** Notes a call that arms or refreshes a timer. */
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
        // The pass has yet to look at this list again, which gives it a new place.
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
