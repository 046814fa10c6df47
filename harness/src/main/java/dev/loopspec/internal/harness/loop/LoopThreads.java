package dev.loopspec.internal.harness.loop;

import dev.loopspec.internal.harness.CpuMeter;
import dev.loopspec.spi.LoopClock;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The threads that one subject's loops run on. Threads that the loops start join the same group.
 */
final class LoopThreads {
  /** Short, so that idle helpers soon stop counting toward the system's limit on threads. */
  private static final int IDLE_MS = 50;

  private static final int LONGEST_CLOSE_SECONDS = 5;
  private static final Duration QUIET_TIME = Duration.ofMillis(20);

  /** One of the kit's threads. Its CPU time is not the loop's, though it is in the loop's group. */
  private static final class OwnThread extends Thread {
    OwnThread(@Nullable ThreadGroup group, Runnable task) {
      super(group, task, "loopspec");
      setDaemon(true);
    }
  }

  private static final ScheduledExecutorService TIMER =
      Executors.newSingleThreadScheduledExecutor(LoopThreads::daemon);

  private final ThreadGroup group = new ThreadGroup("loopspec");

  /** Each task gets a thread to itself, since a faulty loop may never give that thread back. */
  final ExecutorService helpers =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          IDLE_MS,
          TimeUnit.MILLISECONDS,
          new SynchronousQueue<>(),
          this::newThread);

  private final Queue<CompletableFuture<?>> closing = new ConcurrentLinkedQueue<>();

  /** Set if some thread spins for good, in which case waiting for it again would be pointless. */
  private volatile boolean neverFallQuiet;

  /** A thread that has not been started. Each loop gets a new one, so that it inherits nothing. */
  Thread newThread(Runnable task) {
    return new OwnThread(group, task);
  }

  /** Runs a short task after a delay. */
  static void after(Duration delay, Runnable task) {
    var unused = TIMER.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** Notes a loop that is closing, for {@link #awaitClosed}. */
  void closes(CompletableFuture<?> close) {
    closing.removeIf(CompletableFuture::isDone);
    closing.add(close);
  }

  /**
   * Waits until earlier loops have closed and their threads have finished shutting down, so that
   * their work is not counted as the idle CPU time of the next loop.
   */
  void awaitClosed() {
    awaitCloseCalls();
    long end = System.nanoTime() + Duration.ofSeconds(LONGEST_CLOSE_SECONDS).toNanos();
    while (!neverFallQuiet && areBusy()) {
      neverFallQuiet = System.nanoTime() - end > 0;
    }
  }

  private boolean areBusy() {
    Map<Thread, Long> before = timeOfOthers(Thread.currentThread());
    if (before.isEmpty()) {
      return false;
    }
    LoopClock.SYSTEM.block(QUIET_TIME);
    return usedSince(before, Thread.currentThread()) > QUIET_TIME.toNanos() / 20;
  }

  /** Gives up on all the calls once one of them seems to hang. */
  private void awaitCloseCalls() {
    for (CompletableFuture<?> close : closing) {
      if (!isDoneWithin(Duration.ofSeconds(LONGEST_CLOSE_SECONDS), close)) {
        closing.clear();
        return;
      }
    }
  }

  /**
   * Waits for a task, and returns whether it has finished, normally or with an error. An interrupt
   * ends the wait.
   */
  static boolean isDoneWithin(Duration time, Future<?> task) {
    try {
      task.get(time.toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException | TimeoutException notWell) {
      // The call to isDone below tells these two cases apart.
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    return task.isDone();
  }

  /** The CPU time so far of each thread that the loops have started, except the given one. */
  Map<Thread, Long> timeOfOthers(Thread loopThread) {
    Thread[] threads = new Thread[2 * group.activeCount() + 1];
    return Arrays.stream(threads, 0, group.enumerate(threads))
        .filter(thread -> !(thread instanceof OwnThread) && thread != loopThread)
        .collect(Collectors.toMap(thread -> thread, CpuMeter::timeOf));
  }

  /** The CPU time that those threads have used since an earlier reading. */
  long usedSince(Map<Thread, Long> before, Thread loopThread) {
    return timeOfOthers(loopThread).entrySet().stream()
        .mapToLong(now -> Math.max(0, now.getValue() - before.getOrDefault(now.getKey(), 0L)))
        .sum();
  }

  /** A thread's state, and the top of its stack. */
  static String whereStands(Thread thread, int frames) {
    return thread.getState() + frames(thread.getStackTrace(), frames);
  }

  static String frames(StackTraceElement[] stack, int most) {
    return Arrays.stream(stack)
        .limit(most)
        .map(frame -> "\n  at " + frame)
        .collect(Collectors.joining());
  }

  static Thread daemon(Runnable task) {
    return new OwnThread(null, task);
  }
}
