package dev.loopspec.reference;

import dev.loopspec.spi.Handle;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The check phase and its queue. */
final class Immediates {
  private final World world;
  private final Drain drain;
  private final Queue<Immediate> queue = new ArrayDeque<>();
  private int refs;

  private final class Immediate implements Handle {
    @Nullable Runnable callback;
    boolean ref = true;

    Immediate(Runnable callback) {
      this.callback = callback;
    }

    @Override
    public void cancel() {
      unref();
      callback = null;
    }

    @Override
    public void ref() {
      if (!ref && callback != null) {
        ref = true;
        refs++;
      }
    }

    @Override
    public void unref() {
      if (ref) {
        ref = false;
        refs--;
      }
    }
  }

  Immediates(World world, Drain drain) {
    this.world = world;
    this.drain = drain;
  }

  Handle add(Runnable callback) {
    Immediate immediate = new Immediate(callback);
    queue.add(immediate);
    refs++;
    return immediate;
  }

  boolean keepLoopAlive() {
    return refs > 0;
  }

  /** Runs the immediates that are queued now; those that they queue wait for the next turn. */
  void runQueued() {
    for (int left = queue.size(); left > 0; ) {
      Immediate immediate = queue.remove();
      left--;
      Runnable callback = immediate.callback;
      if (callback == null) {
        continue;
      }
      immediate.cancel();
      boolean returned = drain.call(callback);
      if (!returned && noneLiveAmong(left) && world.may(World.Latitude.EXTEND_CHECK, true)) {
        left = queue.size();
      }
      drain.after(returned, true);
    }
  }

  private boolean noneLiveAmong(int first) {
    return queue.stream().limit(first).allMatch(immediate -> immediate.callback == null);
  }
}
