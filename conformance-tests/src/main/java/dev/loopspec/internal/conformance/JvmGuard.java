package dev.loopspec.internal.conformance;

import dev.loopspec.internal.conformance.play.Lanes;
import dev.loopspec.internal.conformance.report.Verdict;
import dev.loopspec.internal.harness.Errors;
import dev.loopspec.spi.LoopClock;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Protects a check from a loop that calls System.exit or fills the heap. Such a loop must neither
 * pass the check nor hang it.
 */
final class JvmGuard {
  private static final long LOOK_EVERY_NANOS = 20_000_000;
  private static final int RESERVE_BYTES = 4 << 20;
  private static final int NEARLY_FULL_PERCENT = 90;

  /** How long a call to System.exit is delayed, so that the verdict can be reported first. */
  private static final long REPORT_MS = 5000;

  /** Created in advance, because there may be no memory left to create it when it is needed. */
  private final OutOfMemoryError outOfMemory = new OutOfMemoryError("the heap is full");

  /** Memory that is released when the heap is full, so that the error can still be reported. */
  private final AtomicReference<byte @Nullable []> reserve =
      new AtomicReference<>(new byte[RESERVE_BYTES]);

  /**
   * Detects a full heap on any thread: the JVM clears every soft reference before it throws
   * OutOfMemoryError.
   */
  private SoftReference<Object> alarm = new SoftReference<>(new Object());

  private volatile @Nullable String exitedFrom;

  private volatile Lanes lanes = new Lanes(1);

  /**
   * Tells the guard which worker threads ("lanes") run the loops, and returns the argument. When
   * the heap is full, the guard reduces their number, down to a single loop at a time.
   */
  Lanes narrowsWhenHeapIsFull(Lanes inUse) {
    lanes = inUse;
    return inUse;
  }

  /**
   * Runs the check, and returns its verdict.
   *
   * @param onExit is called if System.exit is called during the check. It turns a description of
   *     that call into the verdict
   * @throws OutOfMemoryError if memory runs out on any thread, although only one loop is running
   */
  Verdict run(Callable<Verdict> check, Function<String, Verdict> onExit) {
    Thread hook = new Thread(this::holdUpExit);
    Thread caller = Thread.currentThread();
    FutureTask<Verdict> task =
        new FutureTask<>(check) {
          @Override
          protected void done() {
            LockSupport.unpark(caller);
          }
        };
    Runtime.getRuntime().addShutdownHook(hook);
    try {
      Thread thread = new Thread(task, "loopspec-check");
      thread.setDaemon(true);
      thread.start();
      return await(task, onExit);
    } catch (RuntimeException error) {
      if (Errors.isOutOfMemory(error)) {
        throw outOfMemory;
      }
      throw error;
    } finally {
      task.cancel(true);
      reserve.set(null);
      try {
        Runtime.getRuntime().removeShutdownHook(hook);
      } catch (IllegalStateException exiting) {
        // The JVM is already shutting down, so the hook cannot be removed.
      }
    }
  }

  private Verdict await(FutureTask<Verdict> task, Function<String, Verdict> onExit) {
    while (!task.isDone() && exitedFrom == null && !Thread.currentThread().isInterrupted()) {
      if (isHeapFull()) {
        if (lanes.isDownToOne()) {
          throw outOfMemory;
        }
        lanes.narrow("memory ran short");
      }
      LockSupport.parkNanos(LOOK_EVERY_NANOS);
    }
    if (exitedFrom != null) {
      return onExit.apply(
          "it called System.exit, "
              + exitedFrom
              + ". A loop must end by returning from its run() method");
    }
    try {
      return task.get();
    } catch (ExecutionException failed) {
      throw failed.getCause() instanceof RuntimeException unchecked
          ? unchecked
          : new CompletionException(failed.getCause());
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new CancellationException("stopped");
    }
  }

  private boolean isHeapFull() {
    if (alarm.get() != null) {
      return false;
    }
    alarm = new SoftReference<>(new Object());
    Runtime jvm = Runtime.getRuntime();
    return jvm.totalMemory() - jvm.freeMemory() > jvm.maxMemory() / 100 * NEARLY_FULL_PERCENT;
  }

  /**
   * Delays a shutdown that was caused by a call to System.exit. A shutdown by a signal, such as
   * Ctrl-C, is not delayed.
   */
  private void holdUpExit() {
    Predicate<StackTraceElement> isExit =
        frame ->
            frame.getClassName().startsWith("java.lang.") && frame.getMethodName().equals("exit");
    for (StackTraceElement[] stack : Thread.getAllStackTraces().values()) {
      if (Arrays.stream(stack)
          .anyMatch(isExit.and(frame -> frame.getClassName().equals("java.lang.Runtime")))) {
        exitedFrom =
            Arrays.stream(stack)
                .dropWhile(isExit.negate())
                .dropWhile(isExit)
                .findFirst()
                .map(frame -> "at " + frame)
                .orElse("from native code");
        // The JVM may end before the build tool shows the verdict, so the cause is printed here
        // too.
        System.err.println("loopspec: System.exit was called during a check, " + exitedFrom);
        LoopClock.SYSTEM.block(Duration.ofMillis(REPORT_MS));
        Runtime.getRuntime().halt(1);
      }
    }
  }
}
