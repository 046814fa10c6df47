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
 * Creates the threads for all instances of the loop under test. They are in one thread group, and
 * any thread that a loop starts joins that group too.
 */
final class LoopThreads {
  /**
   * How long an idle helper thread lives. The time is short, so that idle helpers soon stop
   * counting toward the system's limit on threads.
   */
  private static final int IDLE_MS = 50;

  private static final int LONGEST_CLOSE_SECONDS = 5;
  private static final Duration QUIET_TIME = Duration.ofMillis(20);

  /**
   * A thread that the kit has started. It may be in the loops' thread group, but is not counted
   * among the threads that a loop has started.
   */
  private static final class OwnThread extends Thread {
    OwnThread(@Nullable ThreadGroup group, Runnable task) {
      super(group, task, "loopspec");
      setDaemon(true);
    }
  }

  private static final ScheduledExecutorService TIMER =
      Executors.newSingleThreadScheduledExecutor(LoopThreads::daemon);

  private final ThreadGroup group = new ThreadGroup("loopspec");

  /**
   * Runs tasks that call into a loop. Each task gets a thread to itself, because a faulty loop may
   * block that thread for ever.
   */
  final ExecutorService helpers =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          IDLE_MS,
          TimeUnit.MILLISECONDS,
          new SynchronousQueue<>(),
          this::newThread);

  private final Queue<CompletableFuture<?>> closing = new ConcurrentLinkedQueue<>();

  /**
   * Set once {@link #awaitClosed} has timed out because a thread of an earlier loop kept using the
   * CPU. Later calls then do not wait for the threads to become idle, which would be pointless.
   */
  private volatile boolean neverFallQuiet;

  /**
   * Creates a thread, without starting it. Each loop gets a new thread, so that it inherits no
   * thread state from an earlier loop.
   */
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

  /**
   * Waits for the calls of {@code close} that are in progress. If one call seems to hang, this
   * method stops waiting for all of them.
   */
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
      // The call to isDone below tells a task that failed from a task that timed out.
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

  /**
   * The CPU time that the threads of {@link #timeOfOthers} have used since that method returned
   * {@code before}.
   */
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
