package dev.loopspec.internal.spec.check;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * The waiting timers with one delay. It also remembers the timers that were cancelled or refreshed
 * while they were first in the list.
 */
final class TimerList extends WorkQueue {
  final int delayMs;

  /**
   * The deadlines of the oldest and the newest of those timers, since a timer of this list last
   * ran.
   */
  @Nullable Deadline oldestLeft;

  @Nullable Deadline newestLeft;

  /**
   * The list's place when the first of those timers left. It is null if the list was being run at
   * that moment.
   */
  @Nullable Deadline placeWhenLeft;

  /**
   * The list's place when it was first deleted for being empty, since one of its timers last ran.
   */
  @Nullable Deadline placeWhenDropped;

  Deadline lastJoined = Deadline.NONE;

  /** The rank at which one of its timers last began. */
  int lastRan = -1;

  /** Its index in the heap, while it has a timer. */
  int heapIndex;

  private final ListHeap heap;

  TimerList(int delayMs, ListHeap heap) {
    this.delayMs = delayMs;
    this.heap = heap;
  }

  Work head() {
    return requireNonNull(first);
  }

  @Override
  void add(Work timer) {
    lastJoined = lastJoined.reading() > timer.deadline.reading() ? lastJoined : timer.deadline;
    timer.owedAt = lastJoined;
    super.add(timer);
    if (first == timer) {
      heap.add(this);
    }
  }

  @Override
  void remove(Work timer) {
    boolean wasHead = first == timer;
    super.remove(timer);
    if (wasHead) {
      heap.headLeft(this);
    }
  }
}
