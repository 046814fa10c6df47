package dev.loopspec.internal.spec.check;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** The waiting timers of one delay, and the first timers that have left it without running. */
final class TimerList extends WorkQueue {
  final int delayMs;

  /** The deadlines of the first and the latest timer to leave its head, since one ran. */
  @Nullable Deadline oldestLeft;

  @Nullable Deadline newestLeft;

  /** The place that it had when the first of them left, unless it was running then. */
  @Nullable Deadline placeWhenLeft;

  /** The place that it had when it was first dropped, since a timer ran. */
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
