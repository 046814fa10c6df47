package dev.loopspec.internal.spec.check;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The lists of timers, in a heap by when the first of each is owed at the latest. Every position
 * asks it about every event, and a tree is too slow for that.
 */
final class ListHeap {

  private final List<TimerList> heap = new ArrayList<>();

  /** By index in the heap, so that sorting reads no timer. */
  private long[] owedBy = new long[8];

  private int mayLookAt;

  void add(TimerList list) {
    if (heap.size() == owedBy.length) {
      owedBy = Arrays.copyOf(owedBy, 2 * owedBy.length);
    }
    heap.add(list);
    settle(list, heap.size() - 1);
  }

  /** Moves a list to the place of its new head, or takes it out if it has none. */
  void headLeft(TimerList list) {
    TimerList filler = list.first == null ? heap.remove(heap.size() - 1) : list;
    if (filler.first != null) {
      settle(filler, list.heapIndex);
    }
  }

  @Nullable Work soonest() {
    return heap.isEmpty() ? null : heap.get(0).first;
  }

  /** A time before which none is due, slack aside. */
  long earliestDeadline() {
    if (heap.size() > Move.MOST_RIVALS) {
      return Deadline.LONG_AGO;
    }
    long earliest = Long.MAX_VALUE;
    for (TimerList list : heap) {
      earliest = Math.min(earliest, list.head().deadline.earliest());
    }
    return earliest;
  }

  /**
   * Whether some list's first timer that is owed by the given time passes a test. It tries only the
   * first few.
   */
  boolean any(long time, Predicate<Work> test) {
    mayLookAt = Move.MOST_RIVALS;
    return any(time, test, 0);
  }

  boolean hasOwedBy(long time) {
    return !heap.isEmpty() && owedBy[0] <= time;
  }

  private boolean any(long time, Predicate<Work> test, int index) {
    return index < heap.size()
        && owedBy[index] <= time
        && mayLookAt-- > 0
        && (test.test(heap.get(index).head())
            || any(time, test, 2 * index + 1)
            || any(time, test, 2 * index + 2));
  }

  /** Moves a gap up or down to where the list belongs, and puts it there. */
  private void settle(TimerList list, int gap) {
    long by = list.head().owedAt.latest();
    while (gap > 0 && by < owedBy[(gap - 1) / 2]) {
      gap = fill(gap, (gap - 1) / 2);
    }
    for (int child = 2 * gap + 1; child < heap.size(); child = 2 * gap + 1) {
      int sooner = child + 1 < heap.size() && owedBy[child + 1] < owedBy[child] ? child + 1 : child;
      if (by <= owedBy[sooner]) {
        break;
      }
      gap = fill(gap, sooner);
    }
    put(list, by, gap);
  }

  private int fill(int gap, int from) {
    put(heap.get(from), owedBy[from], gap);
    return from;
  }

  private void put(TimerList list, long by, int index) {
    heap.set(index, list);
    owedBy[index] = by;
    list.heapIndex = index;
  }
}
