package dev.loopspec.internal.spec.check;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A min-heap of timer lists. As in Node, there is one list for each delay. A list's sort key is the
 * time by which its first timer is certainly due.
 *
 * <p>The heap is hand-written because a TreeSet is too slow. At every event of a trace, the checker
 * queries the heap once for each phase that the loop could be in.
 */
final class ListHeap {

  private final List<TimerList> heap = new ArrayList<>();

  /**
   * The sort key for each index of the heap, stored here so that sorting does not have to read the
   * timers.
   */
  private long[] owedBy = new long[8];

  private int mayLookAt;

  void add(TimerList list) {
    if (heap.size() == owedBy.length) {
      owedBy = Arrays.copyOf(owedBy, 2 * owedBy.length);
    }
    heap.add(list);
    settle(list, heap.size() - 1);
  }

  /**
   * Called when a list's first timer has been removed. Moves the list within the heap according to
   * its new first timer, or removes the list if it is empty.
   */
  void headLeft(TimerList list) {
    TimerList filler = list.first == null ? heap.remove(heap.size() - 1) : list;
    if (filler.first != null) {
      settle(filler, list.heapIndex);
    }
  }

  @Nullable Work soonest() {
    return heap.isEmpty() ? null : heap.get(0).first;
  }

  /**
   * A time before which no list's first timer is due. It does not allow for {@link Deadline#SLACK}.
   */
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
   * Whether any list's first timer is due by the given time and passes the test. Only the first few
   * lists are tried.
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

  /** Sifts up or down from the empty slot {@code gap}, and stores the list where it belongs. */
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
