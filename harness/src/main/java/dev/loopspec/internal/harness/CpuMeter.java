package dev.loopspec.internal.harness;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;

/** Measures how much CPU time a thread gets. */
public final class CpuMeter {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private long lastCpu;
  private long lastLook = System.nanoTime();

  /** Starts measuring. */
  public CpuMeter() {}

  /**
   * The fraction of one core that the thread has used since the last call. Callers take a low
   * result to mean that the thread is being starved of CPU time. So the result is 1 for a thread
   * that is waiting, and needs no CPU time.
   */
  public double shareOf(Thread thread) {
    long cpu = timeOf(thread);
    long now = System.nanoTime();
    double share = (double) (cpu - lastCpu) / (now - lastLook);
    lastCpu = cpu;
    lastLook = now;
    return cpu >= 0 && canRun(thread) ? Math.min(1, share) : 1;
  }

  /** The CPU time that a thread has used, in nanoseconds; -1 if that is not known. */
  @SuppressWarnings("deprecation") // The successor of getId is not in Java 17.
  public static long timeOf(Thread thread) {
    return THREADS.getThreadCpuTime(thread.getId());
  }

  /**
   * Whether a thread is ready to run Java code. The result is false if the thread is waiting, or is
   * inside a system call.
   */
  @SuppressWarnings("deprecation")
  public static boolean canRun(Thread thread) {
    ThreadInfo info = THREADS.getThreadInfo(thread.getId());
    return info != null && info.getThreadState() == Thread.State.RUNNABLE && !info.isInNative();
  }
}
