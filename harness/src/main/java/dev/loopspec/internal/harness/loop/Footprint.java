package dev.loopspec.internal.harness.loop;

import com.sun.management.ThreadMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/**
 * The heap memory and the file descriptors that one loop uses. They limit how many loops the kit
 * runs at once.
 *
 * <p>The kit can recover when other resources run out, but not when these two do. A full heap can
 * make any thread of the JVM fail. And if a class cannot be loaded for lack of a file descriptor,
 * the class stays unavailable to the code that asked for it (JVM Specification, section 5.4.3).
 */
record Footprint(long bytes, long descriptors) {
  /**
   * An allowance for descriptors that a loop opens only once it runs, such as a selector or a pipe.
   */
  private static final int DESCRIPTORS_WHILE_RUNNING = 4;

  /**
   * The bytes that the calling thread has allocated so far, and the descriptors that the process
   * has open.
   */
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
