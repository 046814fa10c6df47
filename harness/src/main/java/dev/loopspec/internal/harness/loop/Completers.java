package dev.loopspec.internal.harness.loop;

import static dev.loopspec.internal.spec.play.NullResultException.returned;
import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.harness.CpuMeter;
import dev.loopspec.internal.harness.Variation;
import dev.loopspec.internal.harness.Variation.Meanwhile;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.spi.LoopClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The threads that complete the I/O of one run, at the moments that are likeliest to expose a race.
 * Mostly they aim at the moment just before the loop goes to sleep, and several complete their I/O
 * at once. All times here are in nanoseconds.
 */
final class Completers {
  private static final long MS = 1_000_000;
  private static final long LONGEST_STANDSTILL = 200 * MS;

  /**
   * An idle thread spins for this long before it parks. Waking a parked thread would take longer
   * than the window that it has to hit.
   */
  private static final long LOOKOUT = MS / 5;

  /**
   * An oversleep is measured in 1 ms naps of this thread, and not by the clock. A freeze of the
   * whole machine then does not count as one.
   */
  private static final int NAPS_OF_AN_OVERSLEEP = 50;

  /**
   * The callback keeps running for this long after it has handed out the I/O, so that a completion
   * can also arrive before the callback ends.
   */
  private static final long HEAD_START = 600;

  /** If completing I/O takes this long, we assume that the call had to wake a sleeping loop. */
  private static final long WAKING = 700;

  /**
   * The length of the window before a loop sleeps in which it last checks its queue. A lost wake-up
   * happens in this window.
   */
  private static final long DOZING = 1200;

  /**
   * The longest gap between two completions when they are spread out, so that the loop polls
   * between them.
   */
  private static final long LONGEST_GAP = 4000;

  private static final long PROMPT = 2000;
  private static final int UNAIMED_ONE_IN = 10;

  /**
   * The completions that one thread gets from one callback. The threads count themselves in {@code
   * arrived}, so that they can start at the same moment.
   */
  private record Share(
      List<Runnable> completions, long handedOutAt, int threads, AtomicInteger arrived) {}

  private static final int STACK_FRAMES = 4;

  private final List<Completer> completers = new ArrayList<>();
  private final Meanwhile meanwhile;
  private final Duration ioTime;
  private final SplittableRandom random;
  private final List<Runnable> started = new ArrayList<>();
  private final AtomicInteger handedOut = new AtomicInteger();
  private final AtomicInteger completed = new AtomicInteger();
  private final AtomicInteger begun = new AtomicInteger();
  private final AtomicInteger oversleeps = new AtomicInteger();
  private volatile @Nullable Thread loopThread;
  private volatile boolean stopped;

  private final AtomicInteger prompt = new AtomicInteger();

  Completers(Variation.CompletedByThreads setUp) {
    this.meanwhile = setUp.meanwhile();
    this.ioTime = setUp.ioTime();
    this.random = new SplittableRandom(setUp.seed());
    for (int count = 0; count < setUp.threads(); count++) {
      completers.add(new Completer(random.split()));
    }
  }

  /**
   * How often the loop was still asleep 50 ms after its I/O had completed, although these threads
   * were running normally.
   */
  int oversleeps() {
    return oversleeps.get();
  }

  /**
   * Whether the threads mostly began their work late. That means that they had no core to run on,
   * so the run could not show a race.
   */
  boolean wasHeldUp() {
    return prompt.get() < handedOut.get() / 4;
  }

  void start(Consumer<Throwable> onError) {
    for (Completer completer : completers) {
      completer.thread.setUncaughtExceptionHandler((thread, error) -> onError.accept(error));
      completer.thread.start();
    }
  }

  void stop() {
    stopped = true;
    completers.forEach(completer -> completer.thread.interrupt());
  }

  /** Starts I/O on the loop. The threads get its completion when the running callback ends. */
  synchronized void startIo(EventLoop loop, Runnable body) {
    started.add(
        returned(
            "startIo",
            loop.startIo(
                () -> {
                  begun.incrementAndGet();
                  body.run();
                })));
  }

  synchronized void callbackEnds() {
    int count = started.size();
    if (count == 0) {
      return;
    }
    loopThread = Thread.currentThread();
    int all = handedOut.addAndGet(count);
    long now = System.nanoTime();
    AtomicInteger arrived = new AtomicInteger();
    int threads = Math.min(completers.size(), count);
    for (int index = 0; index < threads; index++) {
      Completer completer = completers.get(index);
      completer.shares.add(
          new Share(
              List.copyOf(started.subList(count * index / threads, count * (index + 1) / threads)),
              now,
              threads,
              arrived));
      if (completer.napping) {
        LockSupport.unpark(completer.thread);
      }
    }
    started.clear();
    if (meanwhile == Meanwhile.STANDS_STILL
        || (meanwhile == Meanwhile.EITHER && random.nextBoolean())) {
      for (long end = System.nanoTime() + LONGEST_STANDSTILL;
          completed.get() < all && System.nanoTime() - end < 0 && !stopped; ) {
        LockSupport.parkNanos(MS);
      }
    } else {
      spinUntil(now + HEAD_START);
    }
  }

  /** The state and stack of each thread, for a failure message. */
  String whereTheyStand() {
    return "\n"
        + completed
        + " calls to complete I/O had returned, and "
        + begun
        + " of their callbacks had begun."
        + IntStream.range(0, completers.size())
            .mapToObj(
                index ->
                    "\nCompleting thread "
                        + (index + 1)
                        + (completers.get(index).completing
                            ? " was "
                                + LoopThreads.whereStands(
                                    completers.get(index).thread, STACK_FRAMES)
                            : " had nothing left to complete."))
            .collect(Collectors.joining());
  }

  private static void spinUntil(long time) {
    while (System.nanoTime() - time < 0) {
      // This loop is empty on purpose. Thread.onSpinWait can take longer than the window that we
      // aim at.
    }
  }

  private final class Completer {
    final Thread thread = LoopThreads.daemon(this::work);
    final Queue<Share> shares = new ConcurrentLinkedQueue<>();
    final SplittableRandom spins;

    /**
     * An estimate of how many nanoseconds after it hands out I/O the loop falls asleep. A slow
     * completion had to wake the loop, so it lowers the estimate, and a quick one raises it.
     */
    double asleepAfter = HEAD_START + DOZING;

    volatile boolean napping;
    volatile boolean completing;

    Completer(SplittableRandom spins) {
      this.spins = spins;
    }

    private void work() {
      for (Share share = awaitShare(); share != null; share = awaitShare()) {
        if (share.threads == 1
            ? System.nanoTime() - share.handedOutAt < PROMPT
            : meetsAnother(share)) {
          prompt.addAndGet(share.completions.size());
        }
        LoopClock.SYSTEM.block(ioTime);
        share = ioTime.isZero() ? share : newerThan(share);
        boolean aims = spins.nextInt(UNAIMED_ONE_IN) > 0;
        completing = true;
        spinUntil(
            share.handedOutAt
                + (long)
                    (aims
                        ? asleepAfter - spins.nextDouble(DOZING)
                        : Math.pow(2, spins.nextDouble(8, 17))));
        long start = System.nanoTime();
        for (Runnable completion : share.completions) {
          completion.run();
          if (meanwhile == Meanwhile.KEEPS_UP) {
            spinUntil(System.nanoTime() + spins.nextLong(LONGEST_GAP));
          }
        }
        if (aims) {
          boolean woke = System.nanoTime() - start > WAKING * share.completions.size();
          asleepAfter =
              Math.max(HEAD_START + DOZING, Math.min(LOOKOUT, asleepAfter * (woke ? 0.98 : 1.002)));
        }
        completing = false;
        completed.addAndGet(share.completions.size());
      }
    }

    /**
     * Swaps this share for a newer one, so that the oldest I/O completes last. If that completion
     * fails to wake the loop, no later one can hide the fault.
     */
    private Share newerThan(Share share) {
      shares.add(share);
      return shares.remove();
    }

    /**
     * Waits for a second thread, so that the two complete their I/O at the same time. Otherwise
     * this thread would finish before the other had woken up.
     */
    private boolean meetsAnother(Share share) {
      int partner = (share.arrived.incrementAndGet() + 1) / 2 * 2;
      long end = System.nanoTime() + MS;
      while (share.arrived.get() < partner && System.nanoTime() - end < 0) {
        Thread.onSpinWait();
      }
      return share.arrived.get() >= partner && System.nanoTime() - end < 0;
    }

    private @Nullable Share awaitShare() {
      for (long end = System.nanoTime() + LOOKOUT / completers.size();
          shares.isEmpty() && System.nanoTime() - end < 0; ) {
        Thread.onSpinWait();
      }
      for (int naps = 0, seen = -1; shares.isEmpty() && !stopped; ) {
        napping = true;
        if (shares.isEmpty()) {
          LockSupport.parkNanos(MS);
        }
        napping = false;
        int ran = begun.get();
        naps =
            ran == seen && ran < completed.get() && completed.get() == handedOut.get()
                ? naps + 1
                : 0;
        seen = ran;
        if (naps == NAPS_OF_AN_OVERSLEEP
            && equals(completers.get(0))
            && !CpuMeter.canRun(requireNonNull(loopThread))) {
          oversleeps.incrementAndGet();
        }
      }
      return stopped ? null : shares.poll();
    }
  }
}
