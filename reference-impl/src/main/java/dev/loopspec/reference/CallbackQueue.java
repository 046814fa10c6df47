package dev.loopspec.reference;

import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * A first-in, first-out queue that is made of chunks, each of which is used only once. It never
 * copies its entries, and it frees memory as it empties. A callback stays in the same slot, so a
 * handle can refer to it by that slot.
 */
final class CallbackQueue {
  private static final int FIRST_CHUNK = 4;
  private static final int LARGEST_CHUNK = 1024;

  private final Queue<@Nullable Runnable[]> laterChunks = new ArrayDeque<>(1);
  private @Nullable Runnable[] head = new Runnable[FIRST_CHUNK];
  private @Nullable Runnable[] tail = head;
  private int headIndex;
  private int tailIndex;

  /**
   * Updated only when a chunk is added or dropped, so that adding and taking a callback need not
   * update a count.
   */
  private int slotsBeforeTail;

  void add(Runnable callback) {
    if (tailIndex == tail.length) {
      slotsBeforeTail += tail.length;
      tail = new Runnable[Math.min(2 * tailIndex, LARGEST_CHUNK)];
      tailIndex = 0;
      laterChunks.add(tail);
    }
    tail[tailIndex++] = callback;
  }

  /**
   * Removes and returns the first callback. Returns null if the queue is empty, or if that callback
   * was cancelled.
   */
  @Nullable Runnable poll() {
    if (isEmpty()) {
      return null;
    }
    if (headIndex == head.length) {
      slotsBeforeTail -= head.length;
      head = laterChunks.remove();
      headIndex = 0;
    }
    Runnable callback = head[headIndex];
    head[headIndex++] = null;
    return callback;
  }

  /** Drops up to {@code most} cancelled slots from the front, and returns how many it dropped. */
  int skipEmptied(int most) {
    int skipped = 0;
    while (skipped < most && first() == null) {
      poll();
      skipped++;
    }
    return skipped;
  }

  private @Nullable Runnable first() {
    return headIndex < head.length ? head[headIndex] : laterChunks.element()[0];
  }

  int size() {
    return slotsBeforeTail + tailIndex - headIndex;
  }

  boolean isEmpty() {
    return headIndex == tailIndex && slotsBeforeTail == 0;
  }

  /** The chunk that holds the callback added last. */
  @Nullable Runnable[] lastChunk() {
    return tail;
  }

  /** The index in {@link #lastChunk} of the callback added last. */
  int lastIndex() {
    return tailIndex - 1;
  }
}
