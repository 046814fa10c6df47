package dev.loopspec.check;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The waiting timers, in one line per delay, with what can be known of each line's place. */
final class TimerBook {
  /** The timers of one delay. Node may keep such a list in the place of a timer that has left. */
  final class DelayLine extends Line {
    final int delayMs;

    /** The deadlines of the first and the latest head to leave without running, since one ran. */
    @Nullable Deadline oldestLeft;

    @Nullable Deadline newestLeft;

    /** The place that the list surely has until a pass looks at it. */
    @Nullable Deadline heldPlace;

    @Nullable Deadline lastJoined;

    /** The rank at which one of its timers last began. */
    long lastRan = -1;

    /** Its place among the {@link Heads}, while it has a timer. */
    int heapIndex;

    DelayLine(int delayMs) {
      this.delayMs = delayMs;
    }

    Work head() {
      return requireNonNull(first);
    }

    @Override
    void add(Work timer) {
      Deadline own = timer.deadline();
      lastJoined = lastJoined != null && lastJoined.reading() > own.reading() ? lastJoined : own;
      timer.owedAt = lastJoined;
      super.add(timer);
      if (first == timer) {
        heads.add(this);
      }
    }

    @Override
    void remove(Work timer) {
      boolean wasHead = first == timer;
      super.remove(timer);
      if (wasHead) {
        heads.headLeft(this);
      }
    }
  }

  final Heads heads = new Heads();
  private final Map<Integer, DelayLine> byDelay = new HashMap<>();
  private final Set<DelayLine> holdingPlace = new LinkedHashSet<>();

  /** The line of the timer that began last, while no other phase's callback has. */
  @Nullable DelayLine current;

  DelayLine line(int delayMs) {
    return byDelay.computeIfAbsent(delayMs, DelayLine::new);
  }

  /** A time before which no list can be due, slack aside. */
  long earliestPlace() {
    return hasListHoldingPlace() ? Position.Pass.NEVER : heads.earliestDeadline();
  }

  boolean hasListHoldingPlace() {
    return !holdingPlace.isEmpty();
  }

  /** Notes that a waiting timer is about to be cancelled or refreshed. */
  void leaves(Work timer) {
    if (timer.line instanceof DelayLine line && line.first == timer) {
      Deadline left = timer.deadline();
      if (line.oldestLeft == null) {
        // While a list runs, its next place is not settled yet.
        line.heldPlace = line == current ? null : timer.owedAt();
        holdingPlace.add(line);
      }
      if (line.oldestLeft == null || left.reading() < line.oldestLeft.reading()) {
        line.oldestLeft = left;
      }
      line.newestLeft = timer.owedAt();
    }
  }

  /** Notes that the list's place is that of its head again, or that the list is gone. */
  void forgetPlace(DelayLine line) {
    if (line.oldestLeft != null) {
      line.oldestLeft = null;
      line.newestLeft = null;
      line.heldPlace = null;
      holdingPlace.remove(line);
    }
  }

  /**
   * The earliest place that a timer's list can have, given a time by which a pass saw all lists.
   */
  static Deadline earliestPlace(DelayLine line, Work timer, long seenAt) {
    Deadline left = line.oldestLeft;
    boolean outlived = line.newestLeft == null || line.newestLeft.surelyDueAt(seenAt);
    return left == null || outlived || left.reading() > timer.deadline().reading()
        ? timer.deadline()
        : left;
  }

  /** A surely due head whose list still holds a place before the given one. */
  @Nullable Work headHoldingPlaceBefore(Deadline place, Line except, long lastPassBy, long now) {
    int looked = 0;
    for (DelayLine line : holdingPlace) {
      Deadline held = line.heldPlace;
      Work head = line.first;
      if (line != except
          && held != null
          && head != null
          && held.surelyNotDueAt(lastPassBy)
          && held.surelyPrecedes(place)
          && head.owedAt().surelyDueAt(now)) {
        return head;
      }
      if (++looked == Heads.MOST_RIVALS) {
        break;
      }
    }
    return null;
  }
}
