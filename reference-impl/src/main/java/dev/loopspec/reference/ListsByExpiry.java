package dev.loopspec.reference;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.reference.world.World;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A binary heap of timer lists, with the list that expires first on top. Each list knows its own
 * index in the heap, so it can be removed or moved cheaply.
 *
 * <p>A new list is only appended to the array. It is sorted into the heap when the timers phase
 * next asks for the first list. That saves work, because most timeouts are cancelled before then.
 */
final class ListsByExpiry {
  private static final int LEAST_ROOM = 8;

  private final World world;
  private @Nullable TimerList[] heap = new TimerList[LEAST_ROOM];
  private int size;

  /** How many lists at the front of the array are in heap order. */
  private int ordered;

  private long nextRank;

  ListsByExpiry(World world) {
    this.world = world;
  }

  boolean isEmpty() {
    return size == 0;
  }

  TimerList first() {
    while (ordered < size) {
      raise(at(ordered), ordered++);
    }
    return at(0);
  }

  void add(TimerList list, long expiry) {
    if (size == heap.length) {
      heap = Arrays.copyOf(heap, 2 * size);
    }
    list.expiry = expiry;
    list.rank = nextRank++;
    put(list, size++);
  }

  void remove(TimerList list) {
    int gap = list.heapIndex;
    if (gap < ordered) {
      TimerList last = at(--ordered);
      if (last != list) {
        raise(last, gap);
        if (last.heapIndex == gap) {
          sink(last);
        }
      }
      gap = ordered;
    }
    if (gap < --size) {
      put(at(size), gap);
    }
    heap[size] = null;
    if (size < heap.length / 8 && heap.length > LEAST_ROOM) {
      heap = Arrays.copyOf(heap, heap.length / 2);
    }
  }

  /** All the lists, in the order in which they were last added to the heap. */
  List<TimerList> byRank() {
    return IntStream.range(0, size)
        .mapToObj(this::at)
        .sorted(Comparator.comparingLong(list -> list.rank))
        .toList();
  }

  private void raise(TimerList list, int index) {
    while (index > 0 && precedes(list, at((index - 1) / 2))) {
      put(at((index - 1) / 2), index);
      index = (index - 1) / 2;
    }
    put(list, index);
  }

  private void sink(TimerList list) {
    int index = list.heapIndex;
    for (int child = 2 * index + 1; child < ordered; child = 2 * index + 1) {
      if (child + 1 < ordered && precedes(at(child + 1), at(child))) {
        child++;
      }
      if (precedes(list, at(child))) {
        break;
      }
      put(at(child), index);
      index = child;
    }
    put(list, index);
  }

  private boolean precedes(TimerList one, TimerList other) {
    return one.rank < other.rank
        ? !world.isBefore(other.expiry, one.expiry)
        : world.isBefore(one.expiry, other.expiry);
  }

  private TimerList at(int index) {
    return requireNonNull(heap[index]);
  }

  private void put(TimerList list, int index) {
    heap[index] = list;
    list.heapIndex = index;
  }
}
