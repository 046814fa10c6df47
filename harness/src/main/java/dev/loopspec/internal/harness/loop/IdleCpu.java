package dev.loopspec.internal.harness.loop;

import dev.loopspec.internal.harness.CpuMeter;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Measures the CPU time that a loop uses between the end of one callback and the start of the next.
 */
final class IdleCpu {
  /**
   * A thread's CPU time cannot be read once the thread has ended. A loop may start a helper thread
   * that ends as soon as the wait for the next callback is over. So the CPU time of such threads is
   * also sampled during the wait, this long after the wait begins.
   */
  private static final Duration SAMPLE_AFTER = Duration.ofMillis(30);

  private final LoopThreads threads;
  private final boolean countsOtherThreads;
  private final AtomicLong usedByOthers = new AtomicLong();
  private volatile Map<Thread, Long> othersAtEnd = Map.of();
  private volatile long lastWait = -1;
  private long ownAtEnd = -1;

  IdleCpu(LoopThreads threads, boolean countsOtherThreads) {
    this.threads = threads;
    this.countsOtherThreads = countsOtherThreads;
  }

  void callbackEnds() {
    Thread loopThread = Thread.currentThread();
    if (countsOtherThreads) {
      othersAtEnd = threads.timeOfOthers(loopThread);
      usedByOthers.set(0);
      LoopThreads.after(SAMPLE_AFTER, () -> readOthers(loopThread));
    }
    ownAtEnd = CpuMeter.timeOf(loopThread);
  }

  void callbackBegins() {
    if (ownAtEnd >= 0) {
      Thread loopThread = Thread.currentThread();
      lastWait =
          CpuMeter.timeOf(loopThread)
              - ownAtEnd
              + (countsOtherThreads ? readOthers(loopThread) : 0);
    }
  }

  private long readOthers(Thread loopThread) {
    return usedByOthers.accumulateAndGet(threads.usedSince(othersAtEnd, loopThread), Math::max);
  }

  /**
   * The CPU time, in nanoseconds, that the loop used while it waited for the latest callback; -1 if
   * that is not known.
   */
  long lastWait() {
    return lastWait;
  }
}
