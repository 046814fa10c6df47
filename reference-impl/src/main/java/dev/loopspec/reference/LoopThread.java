package dev.loopspec.reference;

import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Checks that a loop is used only by the thread that is inside the loop's {@code run} method. */
final class LoopThread {
  private final AtomicBoolean claimed = new AtomicBoolean();

  /**
   * The loop's thread. This field need not be volatile. Another thread may read a stale value, but
   * it can never find itself here, so its calls are still refused.
   */
  private @Nullable Thread owner;

  private volatile @Nullable String ownerName;

  private boolean isOffTheLoop;

  void claim() {
    if (claimed.getAndSet(true)) {
      throw new IllegalStateException("run was called before; a loop runs once, so make a new one");
    }
    owner = Thread.currentThread();
    ownerName = owner.getName();
  }

  void leave() {
    owner = null;
    ownerName = null;
  }

  /** Runs code that simulates a pool thread. The loop refuses any calls from that code. */
  void runOffTheLoop(Runnable task) {
    Thread loops = owner;
    owner = null;
    isOffTheLoop = true;
    try {
      task.run();
    } finally {
      owner = loops;
      isOffTheLoop = false;
    }
  }

  void check(String method) {
    if (Thread.currentThread() != owner) {
      throw new IllegalStateException(method + " was called " + whereItWentWrong());
    }
  }

  private String whereItWentWrong() {
    if (isOffTheLoop) {
      return "in a task or a blocking call. Outside the explorer that code would run on a pool thread, where it must not use the loop; use loop.executor() or whenComplete to get back to the loop's thread";
    }
    String name = ownerName;
    if (name != null) {
      return "on thread \"%s\", but the loop runs on \"%s\"; hand results over with executor, whenComplete or startIo"
          .formatted(Thread.currentThread().getName(), name);
    }
    return claimed.get()
        ? "after the loop had ended"
        : "before the loop was running; call it from the callback given to run";
  }
}
