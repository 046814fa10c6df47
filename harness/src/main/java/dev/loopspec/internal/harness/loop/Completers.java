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
 * Threads that complete the I/O of one run at awkward moments: from the end of the callback that
 * started it, mostly just as the loop goes to sleep, and all at once.
 */
final class Completers {
  private static final long MS = 1_000_000;
  private static final long LONGEST_STANDSTILL = 200 * MS;

  /**
   * Waking a thread takes longer than the moments that it has to hit, so it looks out this long.
   */
  private static final long LOOKOUT = MS / 5;

  /** Counted in naps and not in time, so that a freeze of the whole machine is not one. */
  private static final int NAPS_OF_AN_OVERSLEEP = 50;

  /** The callback goes on for this long, so that a completion can come before its end too. */
  private static final long HEAD_START = 600;

  /** A completion that takes this long has had to wake the loop. */
  private static final long WAKING = 700;

  /** A loop says that it sleeps, or looks at its inbox a last time, this soon before it does. */
  private static final long DOZING = 1200;

  /** The longest gap between completions that the loop is to keep up with, in nanoseconds. */
  private static final long LONGEST_GAP = 4000;

  private static final long PROMPT = 2000;
  private static final int UNAIMED_ONE_IN = 10;

  /** The threads of one hand-out count themselves in, so that they can start together. */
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

  /** How often the loop slept on for 50 ms or more with I/O complete, while these threads woke. */
  int oversleeps() {
    return oversleeps.get();
  }

  /**
   * Whether the threads mostly came late to their shares, so that they had no cores of their own.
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

  /** Starts I/O on the loop, to be handed out when the running callback ends. */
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

  /** Where each thread stands, with a line end before each. */
  String whereTheyStand() {
    return "\n"
        + completed
        + " completions had returned, and "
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
      // A spin-wait hint can take longer than the moment that is aimed at.
    }
  }

  private final class Completer {
    final Thread thread = LoopThreads.daemon(this::work);
    final Queue<Share> shares = new ConcurrentLinkedQueue<>();
    final SplittableRandom spins;

    /**
     * How many nanoseconds after a hand-out the loop falls asleep. It is estimated from which
     * completions were slow, since those had to wake the loop.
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

    /** Slow I/O is overtaken, so that no later completion wakes a loop that the oldest did not. */
    private Share newerThan(Share share) {
      shares.add(share);
      return shares.remove();
    }

    /** Waits for a partner, since a whole share takes less time than waking a thread does. */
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
