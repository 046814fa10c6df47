package dev.loopspec.reference;

import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A thread-safe queue of the callbacks of completed I/O. Any thread may complete an I/O operation,
 * and the loop's thread takes the callbacks in batches.
 */
final class Inbox {
  private final AtomicReference<@Nullable Io> newest = new AtomicReference<>();
  private final Runnable wake;
  private int outstanding;
  private boolean refusesPosts;

  /**
   * One I/O operation. The same object serves as the Runnable that completes the operation and as
   * its node in the linked list, so that completing it allocates nothing.
   */
  private final class Io implements Runnable {
    final Runnable callback;

    final boolean wasStarted;
    boolean completed;

    @Nullable Io link;

    Io(Runnable callback, boolean wasStarted) {
      this.callback = callback;
      this.wasStarted = wasStarted;
    }

    @Override
    public void run() {
      if (completed) {
        throw new IllegalStateException(
            "this I/O is already complete; run the Runnable from startIo only once");
      }
      completed = true;
      Io older;
      do {
        older = newest.get();
        link = older;
      } while (!newest.compareAndSet(older, this));
      if (older == null) {
        wake.run();
      }
    }
  }

  /** Makes an inbox that runs {@code wake} whenever it stops being empty. */
  Inbox(Runnable wake) {
    this.wake = wake;
  }

  /** Registers an I/O operation. Returns a Runnable that any thread can run to complete it. */
  Runnable start(Runnable callback) {
    outstanding++;
    return new Io(callback, true);
  }

  /** Queues a callback from any thread. */
  synchronized void post(Runnable callback) {
    if (refusesPosts) {
      throw new RejectedExecutionException("The loop has ended.");
    }
    new Io(callback, false).run();
  }

  /**
   * Makes every later call to {@link #post} fail, unless a callback is waiting to be delivered.
   * Returns whether such calls now fail.
   */
  synchronized boolean refusePostsIfEmpty() {
    refusesPosts = isEmpty();
    return refusesPosts;
  }

  synchronized void refusePosts() {
    refusesPosts = true;
  }

  boolean keepsLoopAlive() {
    return outstanding > 0 || !isEmpty();
  }

  boolean isEmpty() {
    return newest.get() == null;
  }

  /**
   * Passes on the callbacks of the I/O that is complete now, oldest first. I/O that completes
   * meanwhile waits for the next call.
   */
  void deliver(Consumer<Runnable> run) {
    Io io = isEmpty() ? null : reverse(newest.getAndSet(null));
    int delivered = 0;
    while (io != null) {
      delivered += io.wasStarted ? 1 : 0;
      Io next = io.link;
      io.link = null;
      run.accept(io.callback);
      io = next;
    }
    outstanding -= delivered;
  }

  private static @Nullable Io reverse(@Nullable Io io) {
    Io reversed = null;
    while (io != null) {
      Io older = io.link;
      io.link = reversed;
      reversed = io;
      io = older;
    }
    return reversed;
  }
}
