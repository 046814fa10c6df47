package dev.loopspec.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.reference.io.TcpServer;
import dev.loopspec.reference.io.TcpSocket;
import dev.loopspec.spi.Handle;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/**
 * Measures the reference loop's CPU time when idle, its heap use, and how the time per operation
 * grows with the number of operations. It also times one simulated hour on the virtual clock.
 */
final class Footprint {
  private static final Duration IDLE_TIME = Duration.ofSeconds(10);
  private static final int MILLION = 1_000_000;
  private static final int TENTH = MILLION / 10;
  private static final int WARM_UP_ROUNDS = 3;

  private Footprint() {}

  static void print(int rounds) throws IOException, InterruptedException {
    for (String measure : List.of("idle", "one-delay", "own-delays")) {
      if (new ProcessBuilder(Contestant.javaCommand("-Xmx256m", Footprint.class, measure))
              .inheritIO()
              .start()
              .waitFor()
          != 0) {
        throw new IOException("measuring " + measure + " in 256 MB of heap failed");
      }
    }
    printVirtualHour(rounds);
    try (Contestant reference = Contestant.java("reference")) {
      for (Workload workload :
          List.of(
              Workload.IMMEDIATE_BURST,
              Workload.TIMERS_FIRED,
              Workload.TIMERS_CANCELLED,
              Workload.TIMERS_SCATTERED,
              Workload.COMPLETIONS)) {
        printGrowth(reference, workload, rounds);
      }
    }
  }

  private static void printVirtualHour(int rounds) {
    double first = millisForVirtualHour();
    double[] later = DoubleStream.generate(Footprint::millisForVirtualHour).limit(rounds).toArray();
    System.out.printf(
        Locale.ROOT,
        "a virtual hour of a one-second interval: %.1f ms in a new JVM, then %.2f ms%n",
        first,
        Spread.of(later).median());
  }

  private static double millisForVirtualHour() {
    long start = System.nanoTime();
    ReferenceLoop loop = ReferenceLoop.onVirtualClock();
    loop.run(
        () ->
            loop.setTimeout(
                loop.setInterval(() -> {}, Duration.ofSeconds(1))::cancel, Duration.ofHours(1)));
    return (System.nanoTime() - start) / 1e6;
  }

  /**
   * Prints how the time per operation changes from 100,000 operations to a million. Each large
   * round is compared with ten small rounds, so that both sides allocate the same amount of memory.
   */
  private static void printGrowth(Contestant reference, Workload workload, int rounds)
      throws IOException {
    double[] small = new double[rounds];
    double[] large = new double[rounds];
    for (int round = -WARM_UP_ROUNDS; round < rounds; round++) {
      int slot = Math.max(0, round);
      small[slot] = 0;
      for (int part = 0; part < 10; part++) {
        small[slot] += reference.nanosEach(workload, TENTH) / 10;
      }
      large[slot] = reference.nanosEach(workload, MILLION);
    }
    System.out.printf(
        Locale.ROOT,
        "%s: %.1f ns per callback with 100,000 callbacks, %.1f ns with a million: %s%n",
        workload,
        Spread.of(small).median(),
        Spread.of(large).median(),
        Spread.ofRatios(large, small).asRatio());
  }

  public static void main(String[] arguments) {
    ReferenceLoop loop = new ReferenceLoop();
    String measure = arguments[0];
    loop.run(
        measure.equals("idle")
            ? () -> idle(loop)
            : () -> holdTimers(loop, measure.equals("own-delays")));
  }

  private static void idle(ReferenceLoop loop) {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    TcpServer.listen(
        loop, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), TcpSocket::close);
    loop.setInterval(() -> {}, Duration.ofMillis(100));
    Runnable measure =
        () -> {
          long process = system.getProcessCpuTime();
          long thread = threads.getCurrentThreadCpuTime();
          loop.setTimeout(
              () -> {
                double processShare =
                    100.0 * (system.getProcessCpuTime() - process) / IDLE_TIME.toNanos();
                double threadShare =
                    100.0 * (threads.getCurrentThreadCpuTime() - thread) / IDLE_TIME.toNanos();
                System.out.printf(
                    Locale.ROOT,
                    "idle: %.2f%% of a core for the loop's thread, %.1f%% for the whole JVM%n",
                    threadShare,
                    processShare);
                loop.close();
              },
              IDLE_TIME);
        };
    loop.setTimeout(measure, Duration.ofSeconds(1));
  }

  private static void holdTimers(ReferenceLoop loop, boolean ownDelays) {
    double empty = liveMegabytes();
    Handle[] timers = new Handle[MILLION];
    Runnable callback = loop::close;
    for (int n = 0; n < MILLION; n++) {
      timers[n] = loop.setTimeout(callback, Duration.ofHours(1).plusMillis(ownDelays ? n : 0));
    }
    double live = liveMegabytes();
    for (int n = 0; n < MILLION; n++) {
      timers[n].cancel();
      timers[n] = Handle.NONE;
    }
    double cancelled = liveMegabytes();
    System.out.printf(
        Locale.ROOT,
        "a million timers, %s, under -Xmx256m: %.1f MB with an array of their handles, %.1f MB once cancelled%n",
        ownDelays ? "each with its own delay" : "of one delay",
        live - empty,
        cancelled - empty);
  }

  private static double liveMegabytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / (1024.0 * 1024);
  }
}
