package dev.loopspec.internal.harness.loop;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The threads that one subject's loops run on. Those that the loops start join the same group. */
final class LoopThreads {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
  private static final int IDLE_SECONDS = 5;
  private static final int LONGEST_CLOSE_SECONDS = 5;

  /** One of ours, whose time is not the loop's though it may be in the loop's group. */
  private static final class OwnThread extends Thread {
    OwnThread(@Nullable ThreadGroup group, Runnable task) {
      super(group, task, "loopspec");
      setDaemon(true);
    }
  }

  private final ThreadGroup group = new ThreadGroup("loopspec");

  final ExecutorService runners =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          IDLE_SECONDS,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          task -> new OwnThread(group, task));

  private final Queue<CompletableFuture<?>> closing = new ConcurrentLinkedQueue<>();

  /** Notes a loop that is closing, for {@link #awaitClosed}. */
  void closes(CompletableFuture<?> close) {
    closing.removeIf(CompletableFuture::isDone);
    closing.add(close);
  }

  /** Waits for the loops that are still closing, and gives up on all once one seems to hang. */
  void awaitClosed() {
    for (CompletableFuture<?> close : closing) {
      if (!close
          .handle((done, error) -> true)
          .completeOnTimeout(false, LONGEST_CLOSE_SECONDS, TimeUnit.SECONDS)
          .join()) {
        closing.clear();
        return;
      }
    }
  }

  /** The processor time so far of each thread that the loops have started, but for one. */
  Map<Thread, Long> timeOfOthers(Thread loopThread) {
    Thread[] threads = new Thread[2 * group.activeCount() + 1];
    return Arrays.stream(threads, 0, group.enumerate(threads))
        .filter(thread -> !(thread instanceof OwnThread) && thread != loopThread)
        .collect(Collectors.toMap(thread -> thread, LoopThreads::timeOf));
  }

  /** What those threads have used since. */
  long usedSince(Map<Thread, Long> before, Thread loopThread) {
    return timeOfOthers(loopThread).entrySet().stream()
        .mapToLong(now -> Math.max(0, now.getValue() - before.getOrDefault(now.getKey(), 0L)))
        .sum();
  }

  @SuppressWarnings("deprecation") // The successor of getId is not in Java 17.
  static long timeOf(Thread thread) {
    return THREADS.getThreadCpuTime(thread.getId());
  }

  /** Whether a thread could run Java code now: it neither waits nor is in a system call. */
  @SuppressWarnings("deprecation")
  static boolean canRun(Thread thread) {
    ThreadInfo info = THREADS.getThreadInfo(thread.getId());
    return info != null && info.getThreadState() == Thread.State.RUNNABLE && !info.isInNative();
  }

  /** Its state, and the top of its stack. */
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
