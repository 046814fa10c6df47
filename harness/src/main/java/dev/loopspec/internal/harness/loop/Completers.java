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
 * The threads that complete the simulated I/O of one run, at the moments that are likeliest to
 * expose a race in the loop. When a callback that has started I/O ends, it hands that I/O out to
 * these threads. The threads usually try to complete the I/O just before the loop goes to sleep,
 * and several threads do so at once. All times here are in nanoseconds.
 */
final class Completers {
  private static final long MS = 1_000_000;
  private static final long LONGEST_STANDSTILL = 200 * MS;

  /**
   * How long the idle threads busy-wait for more I/O before they park. The time is divided among
   * the threads. They busy-wait because unparking a thread takes so long that the thread would miss
   * the moment when the loop goes to sleep.
   */
  private static final long LOOKOUT = MS / 5;

  /**
   * A loop has overslept if it is still asleep about 50 ms after its I/O was completed. A
   * completing thread measures that time by counting its own sleeps of 1 ms, and not by reading the
   * clock. So a freeze of the whole machine does not count as oversleeping.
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
   * The length of the window between a loop's last check of its queue and its going to sleep. A
   * faulty loop misses the wake-up for I/O that completes in this window.
   */
  private static final long DOZING = 1200;

  /**
   * The longest gap between two completions under {@code KEEPS_UP}. That mode spreads the
   * completions out, so that the loop polls between them.
   */
  private static final long LONGEST_GAP = 4000;

  private static final long PROMPT = 2000;
  private static final int UNAIMED_ONE_IN = 10;

  /**
   * The part of one callback's I/O that one thread has to complete. Each thread increments the
   * common counter {@code arrived} when it is ready, so that the threads can start at the same
   * moment.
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
   * Whether the threads started late on more than three quarters of the I/O. That means that they
   * had no free core to run on, so the run could not expose a race.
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

  /**
   * Starts I/O on the loop. The I/O is handed out to the threads when the running callback ends.
   */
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
                    "\nThe kit's I/O thread "
                        + (index + 1)
                        + (completers.get(index).completing
                            ? " was still inside a call that completes I/O, in the state "
                                + LoopThreads.whereStands(
                                    completers.get(index).thread, STACK_FRAMES)
                            : " had completed all its I/O, so it was not stuck in the loop's code."))
            .collect(Collectors.joining());
  }

  private static void spinUntil(long time) {
    while (System.nanoTime() - time < 0) {
      // This loop is empty on purpose. One call of Thread.onSpinWait can take longer than the
      // window in which the I/O has to complete.
    }
  }

  private final class Completer {
    final Thread thread = LoopThreads.daemon(this::work);
    final Queue<Share> shares = new ConcurrentLinkedQueue<>();
    final SplittableRandom spins;

    /**
     * An estimate of the time from the handing out of I/O until the loop falls asleep. If a call
     * that completes I/O is slow, it had to wake the loop. The loop was then already asleep, so the
     * estimate is lowered. A quick call raises the estimate.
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
     * Puts this share at the back of the queue and returns the share at the front, so that older
     * I/O completes after newer I/O. A faulty loop may fail to wake up for the older I/O. That I/O
     * has to complete last, because any later completion could wake the loop and so hide the fault.
     */
    private Share newerThan(Share share) {
      shares.add(share);
      return shares.remove();
    }

    /**
     * Waits up to 1 ms for a second thread, so that the two complete their I/O at the same time.
     * Otherwise this thread would finish before the second thread had woken up. Returns whether the
     * second thread arrived in time.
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
