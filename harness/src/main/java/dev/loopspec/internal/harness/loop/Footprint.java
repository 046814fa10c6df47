package dev.loopspec.internal.harness.loop;

import com.sun.management.ThreadMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/**
 * The memory and file descriptors that one loop takes.
 *
 * <p>The kit recovers from other shortages when they occur, but it must not run into these two. A
 * full heap can fail any thread of the JVM. A class that could not be loaded for lack of a
 * descriptor stays unavailable to the code that asked for it (JVM Specification, section 5.4.3).
 */
record Footprint(long bytes, long descriptors) {
  /**
   * An allowance for descriptors that a loop opens only once it runs, such as a selector or a pipe.
   */
  private static final int DESCRIPTORS_WHILE_RUNNING = 4;

  /** What the calling thread has allocated, and what the process has open. */
  static Footprint soFar() {
    return new Footprint(
        ManagementFactory.getThreadMXBean() instanceof ThreadMXBean threads
            ? threads.getCurrentThreadAllocatedBytes()
            : 0,
        ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system
            ? system.getOpenFileDescriptorCount()
            : 0);
  }

  Footprint minus(Footprint earlier) {
    return new Footprint(bytes - earlier.bytes, Math.max(0, descriptors - earlier.descriptors));
  }

  /** How many such loops fit into half the heap and two thirds of the free descriptors. */
  long howManyFit() {
    long inHeap = Runtime.getRuntime().maxMemory() / 2 / Math.max(1, bytes);
    if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system
        && system.getMaxFileDescriptorCount() > 0) {
      long free = system.getMaxFileDescriptorCount() - system.getOpenFileDescriptorCount();
      return Math.min(inHeap, free / 3 * 2 / (descriptors + DESCRIPTORS_WHILE_RUNNING));
    }
    return inHeap;
  }
}
