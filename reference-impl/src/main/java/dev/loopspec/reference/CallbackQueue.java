package dev.loopspec.reference;

import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * A first-in, first-out queue of callbacks, stored in a series of arrays called chunks. Each chunk
 * is filled once and dropped when it has been read. So the queue never copies its entries, and it
 * frees memory as it empties.
 *
 * <p>A callback never moves to another array slot. A handle can therefore cancel the callback by
 * setting its slot to null.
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
   * The total length of the chunks before the last one. The size of the queue is computed from
   * this, so that adding or taking a callback does not have to update a counter.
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
