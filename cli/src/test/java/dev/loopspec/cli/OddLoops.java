package dev.loopspec.cli;

import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.spi.Handle;
import dev.loopspec.spi.LoopClock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Loops with odd behaviour that does not change the order of their callbacks. */
final class OddLoops {
  private OddLoops() {}

  /** A correct loop that offers only the reference loop's ticks, timeouts and exit. */
  static class Right implements EventLoop {
    final ReferenceLoop loop = new ReferenceLoop().withoutWarnings();

    @Override
    public Set<Capability> capabilities() {
      return Set.of(
          Capability.TICK,
          Capability.TIMEOUT,
          Capability.CANCEL_TIMER,
          Capability.EXIT,
          Capability.ENDS_WHEN_IDLE);
    }

    @Override
    public void run(Runnable main) {
      loop.run(main);
    }

    @Override
    public void nextTick(Runnable callback) {
      loop.nextTick(callback);
    }

    @Override
    public Handle setTimeout(Runnable callback, Duration delay) {
      return loop.setTimeout(callback, delay);
    }

    @Override
    public void onExit(Runnable handler) {
      loop.onExit(handler);
    }

    @Override
    public void exit() {
      loop.exit();
    }

    @Override
    public void close() {
      loop.close();
    }
  }

  static final class OneQueue extends Right {
    @Override
    public Set<Capability> capabilities() {
      return Set.of(
          Capability.TICK, Capability.MICROTASK, Capability.IMMEDIATE, Capability.ENDS_WHEN_IDLE);
    }

    @Override
    public void queueMicrotask(Runnable callback) {
      loop.nextTick(callback);
    }

    @Override
    public Handle setImmediate(Runnable callback) {
      return loop.setImmediate(callback);
    }
  }

  static final class ExitsTheJvm extends Right {
    @Override
    public void exit() {
      System.exit(0);
    }
  }

  static final class ExitsOnCreation extends Right {
    ExitsOnCreation() {
      System.exit(0);
    }
  }

  static final class OnlyMain extends Right {
    @Override
    public Set<Capability> capabilities() {
      return Set.of(Capability.EXIT, Capability.ENDS_WHEN_IDLE);
    }
  }

  static final class NullHandles extends Right {
    @Override
    public Handle setTimeout(Runnable callback, Duration delay) {
      loop.setTimeout(callback, delay);
      return null;
    }
  }

  static final class ThrowsChecked extends Right {
    @Override
    public void run(Runnable main) {
      ThrowsChecked.<RuntimeException>sneak(new IOException("no selector"));
    }

    @SuppressWarnings("unchecked")
    private static <T extends Throwable> void sneak(Throwable error) throws T {
      throw (T) error;
    }
  }

  static final class Leaks extends Right {
    static final List<long[]> KEPT = Collections.synchronizedList(new ArrayList<>());

    Leaks() {
      KEPT.add(new long[1 << 16]);
    }
  }

  static final class RunsOutInACall extends Right {
    @Override
    public void nextTick(Runnable callback) {
      throw new OutOfMemoryError();
    }
  }

  /** The first tick in the JVM deadlocks, as a faulty lazy start would. */
  static final class HangsOnFirstUse extends Right {
    private static final AtomicBoolean IS_FIRST = new AtomicBoolean(true);

    @Override
    public void nextTick(Runnable callback) {
      if (IS_FIRST.getAndSet(false)) {
        new Semaphore(0).acquireUninterruptibly();
      }
      super.nextTick(callback);
    }
  }

  /**
   * All instances share one queue of ticks. Each waits a moment before its drain, so that the
   * instances overlap.
   */
  static final class SharesItsQueue implements EventLoop {
    private static final Queue<Runnable> TICKS = new ConcurrentLinkedQueue<>();

    @Override
    public Set<Capability> capabilities() {
      return Set.of(Capability.TICK, Capability.ENDS_WHEN_IDLE);
    }

    @Override
    public void run(Runnable main) {
      main.run();
      LoopClock.SYSTEM.block(Duration.ofMillis(30));
      Stream.generate(TICKS::poll).takeWhile(Objects::nonNull).forEach(Runnable::run);
    }

    @Override
    public void nextTick(Runnable callback) {
      TICKS.add(callback);
    }
  }

  /** A correct loop that holds 32 MB, as a pool of buffers would. */
  static final class HoldsMemory extends Right {
    final byte[] arena = new byte[32 << 20];
  }

  /** A correct loop that holds 16 file descriptors until it is closed. */
  static final class HoldsDescriptors extends Right {
    private final List<Selector> selectors = new ArrayList<>();

    HoldsDescriptors() throws IOException {
      try {
        while (selectors.size() < 8) {
          selectors.add(Selector.open());
        }
      } catch (IOException error) {
        close();
        throw error;
      }
    }

    @Override
    public void close() {
      super.close();
      for (Selector selector : selectors) {
        try {
          selector.close();
        } catch (IOException error) {
          throw new UncheckedIOException(error);
        }
      }
    }
  }

  /** A correct loop that cannot be created while 40 others are open. */
  static final class SharesFewDescriptors extends Right {
    private static final Semaphore DESCRIPTORS = new Semaphore(40);
    private static final CountDownLatch RAN_OUT = new CountDownLatch(1);

    SharesFewDescriptors() throws IOException {
      if (!DESCRIPTORS.tryAcquire()) {
        RAN_OUT.countDown();
        throw new IOException("Too many open files");
      }
    }

    /** Waits for the shortage, since quick runs might otherwise never be 40 at a time. */
    @Override
    public void run(Runnable main) {
      try {
        RAN_OUT.await(10, TimeUnit.SECONDS);
      } catch (InterruptedException stopped) {
        Thread.currentThread().interrupt();
      }
      super.run(main);
    }

    @Override
    public void close() {
      super.close();
      DESCRIPTORS.release();
    }
  }

  /** A correct loop in which a call blocks for 4 s whenever more than 40 loops are running. */
  static final class SlowInACrowd extends Right {
    private static final AtomicInteger RUNNING = new AtomicInteger();

    @Override
    public void run(Runnable main) {
      RUNNING.incrementAndGet();
      try {
        LoopClock.SYSTEM.block(Duration.ofMillis(200));
        super.run(main);
      } finally {
        RUNNING.decrementAndGet();
      }
    }

    @Override
    public Handle setTimeout(Runnable callback, Duration delay) {
      LoopClock.SYSTEM.block(Duration.ofSeconds(RUNNING.get() > 40 ? 4 : 0));
      return super.setTimeout(callback, delay);
    }
  }

  /** Waits four seconds before its first main script, like an engine that is starting up. */
  static final class ColdStart extends Right {
    private static final long READY = System.nanoTime() + 4_000_000_000L;

    @Override
    public void run(Runnable main) {
      LoopClock.SYSTEM.block(Duration.ofNanos(READY - System.nanoTime()));
      loop.run(main);
    }
  }

  /** Waits four seconds in its first tick. */
  static final class ColdTicks extends Right {
    private static final long READY = System.nanoTime() + 4_000_000_000L;

    @Override
    public void nextTick(Runnable callback) {
      LoopClock.SYSTEM.block(Duration.ofNanos(READY - System.nanoTime()));
      loop.nextTick(callback);
    }
  }

  /**
   * Differs from Node on one SHOULD rule, and has a clock that is too coarse to test some other
   * rules.
   */
  static final class Blurred extends Right {
    private final AtomicLong lost = new AtomicLong();

    @Override
    public Set<Capability> capabilities() {
      return Set.of(Capability.TIMEOUT, Capability.CLOSE, Capability.ENDS_WHEN_IDLE);
    }

    private final Queue<Runnable> closes = new ArrayDeque<>();

    @Override
    public void queueClose(Runnable callback) {
      closes.add(callback);
      loop.queueClose(() -> closes.remove().run());
    }

    @Override
    public Handle setTimeout(Runnable callback, Duration delay) {
      Handle timer = loop.setTimeout(callback, delay);
      lost.addAndGet(1_000_000_000L);
      return timer;
    }

    @Override
    public LoopClock clock() {
      return new LoopClock() {
        @Override
        public long nanoTime() {
          return System.nanoTime() + lost.get();
        }

        @Override
        public void block(Duration time) {
          LoopClock.SYSTEM.block(time);
        }
      };
    }
  }
}
