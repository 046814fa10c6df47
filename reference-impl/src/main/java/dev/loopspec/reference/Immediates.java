package dev.loopspec.reference;

import dev.loopspec.internal.reference.world.World;
import dev.loopspec.spi.Handle;
import org.jspecify.annotations.Nullable;

/** The queue of {@code setImmediate} callbacks, and the check phase, which runs them. */
final class Immediates {
  private final World world;
  private final Drain drain;
  private final LoopThread thread;
  private final CallbackQueue queue = new CallbackQueue();
  private int refs;

  /**
   * Wraps a queued callback to mark it as unref'd, which means that it does not keep the loop
   * alive.
   */
  private record Unrefd(Runnable callback) implements Runnable {
    @Override
    public void run() {
      callback.run();
    }
  }

  /**
   * The handle of one immediate. It only points to the callback's slot in the queue, and the queue
   * does not point back. So if the caller discards the handle, the JIT can avoid allocating it.
   */
  private final class Immediate implements Handle {
    private final @Nullable Runnable[] chunk = queue.lastChunk();
    private final int index = queue.lastIndex();

    @Override
    public void cancel() {
      thread.check("cancel");
      replaceWith(null);
    }

    @Override
    public void ref() {
      thread.check("ref");
      if (chunk[index] instanceof Unrefd unrefd) {
        replaceWith(unrefd.callback);
      }
    }

    @Override
    public void unref() {
      thread.check("unref");
      world.unrefs();
      Runnable callback = chunk[index];
      if (callback != null && !(callback instanceof Unrefd)) {
        replaceWith(new Unrefd(callback));
      }
    }

    private void replaceWith(@Nullable Runnable callback) {
      refs += refsOf(callback) - refsOf(chunk[index]);
      chunk[index] = callback;
    }
  }

  Immediates(World world, Drain drain, LoopThread thread) {
    this.world = world;
    this.drain = drain;
    this.thread = thread;
  }

  Handle add(Runnable callback) {
    queue.add(callback);
    refs++;
    return new Immediate();
  }

  boolean keepLoopAlive() {
    return refs > 0;
  }

  /**
   * Runs the immediates that are queued now. An immediate that is queued meanwhile normally waits
   * for the next iteration of the loop.
   */
  void runQueued() {
    int left = queue.size();
    drain.mayResume(false);
    while (left > 0) {
      Runnable callback = queue.poll();
      left--;
      if (callback == null) {
        continue;
      }
      refs -= refsOf(callback);
      boolean returned = drain.call(callback);
      if (!returned) {
        left -= queue.skipEmptied(left);
        if (left == 0 && world.may(World.Choice.EXTEND_CHECK, true)) {
          left = queue.size();
        }
      }
      drain.after(returned, true);
    }
  }

  private static int refsOf(@Nullable Runnable slot) {
    return slot == null || slot instanceof Unrefd ? 0 : 1;
  }
}
