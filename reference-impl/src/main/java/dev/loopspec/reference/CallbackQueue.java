package dev.loopspec.reference;

import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * A first-in, first-out queue in chunks that are used once. It never copies, it shrinks as it
 * empties, and a callback keeps its slot, so the slot can stand for it.
 */
final class CallbackQueue {
  private static final int FIRST_CHUNK = 4;
  private static final int LARGEST_CHUNK = 1024;

  private final Queue<@Nullable Runnable[]> laterChunks = new ArrayDeque<>(1);
  private @Nullable Runnable[] head = new Runnable[FIRST_CHUNK];
  private @Nullable Runnable[] tail = head;
  private int headIndex;
  private int tailIndex;

  /** Counted by the chunk, which spares adding and taking a count of their own. */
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

  /** Takes out what the first slot holds. Null if there is none, or it was emptied. */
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

  /** Drops up to {@code most} emptied slots from the front, and says how many. */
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
