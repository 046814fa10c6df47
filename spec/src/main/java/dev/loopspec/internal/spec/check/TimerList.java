package dev.loopspec.internal.spec.check;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * The waiting timers that have the same delay. Node keeps one such list for each delay, and sorts
 * the lists by a time that the spec calls the list's "place".
 *
 * <p>A timer "leaves" if it is cancelled or refreshed while it is first in the list. Node does not
 * update the list's place when that happens, so this class remembers the timers that left.
 */
final class TimerList extends WorkQueue {
  final int delayMs;

  /**
   * The deadlines of the oldest and the newest timer that left. Both are reset when a timer of this
   * list runs.
   */
  @Nullable Deadline oldestLeft;

  @Nullable Deadline newestLeft;

  /**
   * The list's place at the moment when the first timer left. It is null if the timers phase was
   * running this list at that moment.
   */
  @Nullable Deadline placeWhenLeft;

  /**
   * The place that the list had when Node deleted it for being empty. If the list is deleted again,
   * the field keeps the place from the first deletion. It is reset when a timer of this list runs.
   */
  @Nullable Deadline placeWhenDropped;

  Deadline lastJoined = Deadline.NONE;

  /** The index in the trace of the event at which a timer of this list last began. */
  int lastRan = -1;

  /** The list's index in the heap. It is valid only while the list is not empty. */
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
