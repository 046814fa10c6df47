package dev.loopspec.check;

import dev.loopspec.check.TimerBook.DelayLine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The first timer of each delay, in a heap by when it is owed at the latest. Every position asks it
 * about every event, and a tree is too slow for that.
 */
final class Heads {
  /** Heads looked at per question. Looking at fewer can miss a fault but never invent one. */
  static final int MOST_RIVALS = 32;

  private final List<DelayLine> heap = new ArrayList<>();

  /** By index in the heap, so that sorting reads no timer. */
  private long[] owedBy = new long[8];

  private int mayLookAt;

  void add(DelayLine line) {
    if (heap.size() == owedBy.length) {
      owedBy = Arrays.copyOf(owedBy, 2 * owedBy.length);
    }
    heap.add(line);
    settle(line, heap.size() - 1);
  }

  /** Moves a line to the place of its new head, or takes it out if it has none. */
  void headLeft(DelayLine line) {
    DelayLine filler = line.first == null ? heap.remove(heap.size() - 1) : line;
    if (filler.first != null) {
      settle(filler, line.heapIndex);
    }
  }

  @Nullable Work soonest() {
    return heap.isEmpty() ? null : heap.get(0).first;
  }

  /** A time before which none is due, slack aside. */
  long earliestDeadline() {
    if (heap.size() > MOST_RIVALS) {
      return Position.Pass.NEVER;
    }
    long earliest = Long.MAX_VALUE;
    for (DelayLine line : heap) {
      earliest = Math.min(earliest, line.head().deadline().earliest());
    }
    return earliest;
  }

  /** A head of another line than the given one that is surely due before a deadline. */
  @Nullable Work before(Deadline deadline, @Nullable Line except) {
    mayLookAt = MOST_RIVALS;
    return before(deadline, except, 0);
  }

  private @Nullable Work before(Deadline deadline, @Nullable Line except, int index) {
    if (index >= heap.size() || owedBy[index] > deadline.latest() || mayLookAt-- <= 0) {
      return null;
    }
    Work head = heap.get(index).head();
    if (head.line != except
        && !head.isFreeOf(Work.Freedom.ANY_ORDER)
        && head.owedAt().surelyPrecedes(deadline)) {
      return head;
    }
    Work left = before(deadline, except, 2 * index + 1);
    return left != null ? left : before(deadline, except, 2 * index + 2);
  }

  /** Moves a gap up or down to where the line belongs, and puts it there. */
  private void settle(DelayLine line, int gap) {
    long by = line.head().owedAt().latest();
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
    put(line, by, gap);
  }

  private int fill(int gap, int from) {
    put(heap.get(from), owedBy[from], gap);
    return from;
  }

  private void put(DelayLine line, long by, int index) {
    heap.set(index, line);
    owedBy[index] = by;
    line.heapIndex = index;
  }
}
