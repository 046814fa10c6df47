package dev.loopspec.reference;

import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The threads for blocking calls. No thread is started before there is work for it. */
final class WorkerPool {
  private static final Duration TIME_TO_STOP = Duration.ofSeconds(1);

  private final int size;
  private final Queue<Thread> threads = new ConcurrentLinkedQueue<>();
  private @Nullable ExecutorService executor;

  WorkerPool(int size) {
    if (size < 1) {
      throw new IllegalArgumentException("a loop needs at least 1 worker, not " + size);
    }
    this.size = size;
  }

  void execute(Runnable work) {
    if (executor == null) {
      executor = Executors.newFixedThreadPool(size, this::newThread);
    }
    executor.execute(work);
  }

  private Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "loopspec-worker-" + (threads.size() + 1));
    thread.setDaemon(true);
    threads.add(thread);
    return thread;
  }

  /**
   * Drops the queued calls and interrupts the running ones. A call that ignores the interrupt is
   * left running.
   */
  void close() {
    if (executor == null) {
      return;
    }
    executor.shutdownNow();
    long deadline = System.nanoTime() + TIME_TO_STOP.toNanos();
    boolean interrupted = Thread.interrupted();
    try {
      for (Thread thread : threads) {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
      }
    } catch (InterruptedException again) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
