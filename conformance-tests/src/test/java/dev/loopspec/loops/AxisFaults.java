package dev.loopspec.loops;

import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;

/**
 * Loops that pass every fixture, but go wrong with many callbacks, after long waits or when other
 * threads are involved.
 */
public final class AxisFaults {
  /** The faults that show within the smaller sizes and waits that a check of 100 scenarios uses. */
  public static final List<Fault> NEAR =
      List.of(
          new Fault(
              "a budget of 4,096 immediates",
              "check.after-poll",
              "The rule holds for N = 4,096, and breaks at N = 4,097.",
              () -> budgetOfImmediates(4096)),
          new Fault(
              "a ring that grows without unwrapping",
              "drain.ticks-in-order",
              "function next(i)",
              AxisFaults::withRing),
          new Fault(
                  "an interval stops after 64 runs",
                  "callbacks.none-lost",
                  "The rule holds for N = 64, and breaks at N = 65.",
                  () -> intervalStopsAfter(64))
              .also("errors.loop-goes-on"),
          new Fault(
              "a purge of cancelled timers drops the rest",
              "callbacks.none-lost",
              "clearTimeout(",
              () ->
                  new PlainLoop() {
                    int cancels;

                    @Override
                    void cancelTask(Task task) {
                      super.cancelTask(task);
                      if (task.delay > 0 && ++cancels == 2000) {
                        timers.clear();
                      }
                    }
                  }),
          new Fault(
                  "the days of a delay are dropped",
                  "timers.not-early",
                  "before its delay was over",
                  () ->
                      withDelays(
                          ms ->
                              ms > Integer.MAX_VALUE / 2 || ms % 86_400_000 == 0
                                  ? ms
                                  : ms % 86_400_000))
              .also("timers.earlier-first"),
          new Fault(
              "a set of ticks",
              "drain.until-empty",
              "were scheduled as the same object",
              () ->
                  new PlainLoop() {
                    @Override
                    public void nextTick(Runnable callback) {
                      if (ticks.size() > 10 || !ticks.contains(callback)) {
                        ticks.add(callback);
                      }
                    }
                  }),
          new Fault(
              "only a RuntimeException reaches the handler",
              "errors.handler-runs-next",
              "but a java.",
              () ->
                  new PlainLoop() {
                    @Override
                    void fail(Throwable error) {
                      if (!(error instanceof RuntimeException)) {
                        throw new Ended();
                      }
                      super.fail(error);
                    }
                  }),
          new Fault(
              "an inbox of 512",
              "poll.wakes-for-io",
              // The loop empties its inbox while it is being filled, so the smallest failing size
              // may pass on a second run.
              "the loop hung while",
              () ->
                  new PlainLoop() {
                    @Override
                    public Runnable startIo(Runnable callback) {
                      Runnable complete = super.startIo(callback);
                      return () -> {
                        if (Thread.currentThread() == thread || completed.size() < 512) {
                          complete.run();
                        }
                      };
                    }
                  }),
          new Fault(
              "no wake-up from the thread of any loop",
              "poll.wakes-for-io",
              "completed from a callback of a second loop",
              () ->
                  new PlainLoop() {
                    static final ThreadLocal<Boolean> ON_A_LOOP =
                        ThreadLocal.withInitial(() -> false);

                    @Override
                    public void run(Runnable main) {
                      ON_A_LOOP.set(true);
                      super.run(main);
                      ON_A_LOOP.remove();
                    }

                    @Override
                    public Runnable startIo(Runnable callback) {
                      Runnable complete = super.startIo(callback);
                      return () -> {
                        if (ON_A_LOOP.get()) {
                          completed.add(callback);
                        } else {
                          complete.run();
                        }
                      };
                    }
                  }),
          new Fault(
              "a second thread spins",
              "poll.sleeps-when-idle",
              "of CPU time",
              () ->
                  new PlainLoop() {
                    @Override
                    void sleep(long nanos) {
                      AtomicBoolean asleep = new AtomicBoolean(nanos > 30 * MS && nanos < 40 * MS);
                      if (asleep.get()) {
                        new Thread(
                                () -> {
                                  while (asleep.get()) {
                                    Thread.onSpinWait();
                                  }
                                })
                            .start();
                      }
                      super.sleep(nanos);
                      asleep.set(false);
                    }
                  }));

  /** The faults that show only with the default settings, or with two idle cores. */
  public static final List<Fault> FAR =
      List.of(
          new Fault(
              "a budget of 65,536 immediates",
              "check.after-poll",
              "The rule holds for N = 65,536, and breaks at N = 65,537.",
              () -> budgetOfImmediates(65_536)),
          new Fault(
                  "an interval stops after 1,000 runs",
                  "callbacks.none-lost",
                  "The rule holds for N = 1,000, and breaks at N = 1,001.",
                  () -> intervalStopsAfter(1000))
              .also("errors.loop-goes-on"),
          new Fault(
              "a drain that recurses",
              "callbacks.calls-return",
              "StackOverflowError",
              () ->
                  new PlainLoop() {
                    @Override
                    void runAll(Deque<Runnable> queue) {
                      if (!queue.isEmpty()) {
                        call(queue.remove());
                        runAll(queue);
                      }
                    }
                  }),
          new Fault(
              "a drain yields after 700 ms",
              "drain.until-empty",
              "block(",
              () ->
                  new PlainLoop() {
                    @Override
                    void drain() {
                      for (long end = now() + 700 * MS; !ticks.isEmpty(); ) {
                        call(ticks.remove());
                        if (now() > end) {
                          return;
                        }
                      }
                      super.drain();
                    }
                  }),
          new Fault(
                  "long delays are 2% longer",
                  "timers.run-when-due",
                  "'after' ran while timeout",
                  () -> withDelays(ms -> ms > 500 && ms <= 2100 ? ms * 102 / 100 : ms))
              .also("timers.earlier-first"),
          new Fault(
                  "a wheel of 8,192 ms forgets its rounds",
                  "timers.not-early",
                  "before its delay was over",
                  () -> withDelays(ms -> ms > 60_000 || ms % 8192 == 0 ? ms : ms % 8192))
              .also("timers.earlier-first"),
          new Fault(
              "a long sleep is 3% longer",
              "poll.wakes-on-time",
              "ms late",
              () ->
                  new PlainLoop() {
                    @Override
                    void sleep(long nanos) {
                      super.sleep(nanos < Long.MAX_VALUE / 2 ? nanos + nanos / 33 : nanos);
                    }
                  }),
          new Fault(
              "I/O that has been open for 512 turns wakes nobody",
              "poll.wakes-for-io",
              // On a busy machine, the scenario with a flood of I/O also lasts that long, and may
              // show the fault first.
              "the loop hung while",
              () ->
                  new PlainLoop() {
                    volatile int turns;

                    @Override
                    int budget(Collection<?> queue) {
                      turns = queue == immediates ? turns + 1 : turns;
                      return queue.size();
                    }

                    @Override
                    public Runnable startIo(Runnable callback) {
                      int started = turns;
                      Runnable complete = super.startIo(callback);
                      return () -> {
                        if (turns - started > 512) {
                          completed.add(callback);
                        } else {
                          complete.run();
                        }
                      };
                    }
                  }),
          new Fault(
              "poll copies the completions and then clears them",
              "poll.wakes-for-io",
              "other threads completed the I/O",
              () ->
                  new PlainLoop() {
                    final List<Runnable> inbox = Collections.synchronizedList(new ArrayList<>());

                    @Override
                    public Runnable startIo(Runnable callback) {
                      io++;
                      return () -> {
                        inbox.add(callback);
                        wake();
                      };
                    }

                    @Override
                    void poll() {
                      while (inbox.isEmpty() && !hasWork() && alive() && timeToNextTimer() > 0) {
                        sleep(timeToNextTimer());
                      }
                      List<Runnable> batch = new ArrayList<>(inbox);
                      if (!batch.isEmpty()) {
                        inbox.clear();
                      }
                      for (Runnable callback : batch) {
                        io--;
                        callAndDrain(callback);
                      }
                    }
                  }),
          new Fault(
              "a wake-up is lost in 200 ns",
              "poll.wakes-for-io",
              "I/O thread 1 had completed all its I/O",
              () -> losingWakeUps(Long.MAX_VALUE)),
          new Fault(
              "the same, but it looks again after 100 ms",
              "poll.wakes-on-time",
              "still asleep",
              () -> losingWakeUps(100 * PlainLoop.MS)));

  private AxisFaults() {}

  /**
   * Loops that wake whichever of them has slept longest, as {@code notify} on a static monitor
   * does.
   */
  public static Supplier<EventLoop> sharingWakeUps() {
    Queue<Thread> sleepers = new ConcurrentLinkedQueue<>();
    return () ->
        new PlainLoop() {
          @Override
          void sleep(long nanos) {
            sleepers.add(Thread.currentThread());
            super.sleep(nanos);
            sleepers.remove(Thread.currentThread());
          }

          @Override
          void wake() {
            Thread oldest = sleepers.peek();
            if (!closed && oldest != null && sleepers.contains(thread)) {
              LockSupport.unpark(oldest);
            } else {
              super.wake();
            }
          }
        };
  }

  /** A delay of a day or more is a second too long. */
  public static EventLoop lateAfterADay() {
    return withDelays(ms -> ms >= 86_400_000 ? ms + 1000 : ms);
  }

  /** A correct loop that has only ticks, and takes a millisecond for each once many are waiting. */
  public static EventLoop slowButRight() {
    return new PlainLoop() {
      @Override
      public Set<Capability> capabilities() {
        return Set.of(Capability.TICK, Capability.ENDS_WHEN_IDLE);
      }

      @Override
      void call(Runnable callback) {
        clock.block(Duration.ofMillis(ticks.size() > 2000 ? 1 : 0));
        super.call(callback);
      }
    };
  }

  private static PlainLoop budgetOfImmediates(int most) {
    return new PlainLoop() {
      @Override
      int budget(Collection<?> queue) {
        return queue == immediates ? Math.min(most, queue.size()) : queue.size();
      }
    };
  }

  /**
   * Imitates a race, without depending on luck. These loops cut a long queue of immediates short,
   * but only the first time that any of them sees a queue of that length.
   */
  public static Supplier<EventLoop> failingOnceAtEachSize() {
    Set<Integer> seen = ConcurrentHashMap.newKeySet();
    return () ->
        new PlainLoop() {
          @Override
          int budget(Collection<?> queue) {
            boolean fails = queue == immediates && queue.size() > 4096 && seen.add(queue.size());
            return fails ? 4096 : queue.size();
          }
        };
  }

  private static PlainLoop intervalStopsAfter(int most) {
    return new PlainLoop() {
      final Map<Task, Integer> runs = new HashMap<>();

      @Override
      void repeat(Task timer, long start) {
        if (runs.merge(timer, 1, Integer::sum) < most) {
          super.repeat(timer, start);
        }
      }
    };
  }

  private static PlainLoop withDelays(LongUnaryOperator changed) {
    return new PlainLoop() {
      @Override
      long nanosOf(Duration delay) {
        return changed.applyAsLong(super.nanosOf(delay) / MS) * MS;
      }
    };
  }

  /**
   * Keeps ticks in a ring buffer. When it grows at 64 ticks, those that had wrapped around move to
   * the front.
   */
  private static PlainLoop withRing() {
    return new PlainLoop() {
      int added;

      @Override
      public void nextTick(Runnable callback) {
        for (int wrapped = ticks.size() == 64 ? added % 64 : 0; wrapped > 0; wrapped--) {
          ticks.addFirst(ticks.removeLast());
        }
        added++;
        ticks.add(callback);
      }
    };
  }

  /**
   * Checks its inbox before it marks itself as asleep, so it misses a wake-up between the two
   * steps.
   */
  private static PlainLoop losingWakeUps(long longestSleep) {
    return new PlainLoop() {
      volatile boolean asleep;

      @Override
      void sleep(long nanos) {
        for (long end = System.nanoTime() + 200; System.nanoTime() < end; ) {
          Thread.onSpinWait();
        }
        asleep = true;
        super.sleep(Math.min(nanos, longestSleep));
        asleep = false;
      }

      @Override
      void wake() {
        if (asleep) {
          super.wake();
        }
      }
    };
  }
}
