package dev.loopspec.loops;

import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.spi.Handle;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Loops for testing the kit's own behaviour. */
public final class Combinations {
  private Combinations() {}

  /**
   * Reports a rejection even though it was handled in time. No script's output shows this, because
   * the handling has no callback of its own.
   */
  public static EventLoop ignoringLateHandlers() {
    return new PlainLoop() {
      @Override
      public Handle reject(Throwable reason) {
        super.reject(reason);
        return () -> {};
      }
    };
  }

  /** Ticks and immediates both run newest first. */
  public static EventLoop withTwoFaults() {
    return new PlainLoop() {
      @Override
      public void nextTick(Runnable callback) {
        ticks.addFirst(callback);
      }

      @Override
      public Handle setImmediate(Runnable callback) {
        immediates.addFirst(new Task(callback));
        return immediates.getFirst();
      }
    };
  }

  /** A fault that no fixture shows: a tick queued straight after a cancel runs at the front. */
  public static EventLoop withAnObscureFault() {
    return new PlainLoop() {
      boolean cancelled;

      @Override
      void cancelTask(Task task) {
        super.cancelTask(task);
        cancelled = true;
      }

      @Override
      public void nextTick(Runnable callback) {
        if (cancelled) {
          ticks.addFirst(callback);
        } else {
          ticks.add(callback);
        }
      }
    };
  }

  /**
   * Makes loops of which only one is faulty: the first that is given ticks runs them newest first.
   */
  public static Supplier<EventLoop> failingOnce() {
    AtomicReference<EventLoop> first = new AtomicReference<>();
    return () ->
        new PlainLoop() {
          @Override
          public void nextTick(Runnable callback) {
            if (first.updateAndGet(known -> known == null ? this : known).equals(this)) {
              ticks.addFirst(callback);
            } else {
              ticks.add(callback);
            }
          }
        };
  }

  /** Says that it has every capability, though it lacks two. */
  public static EventLoop claimingAll() {
    return new PlainLoop() {
      @Override
      public Set<Capability> capabilities() {
        return EnumSet.allOf(Capability.class);
      }
    };
  }

  /**
   * Forgets the error handler after calling it once. If {@code all} is set, it forgets the other
   * handlers too.
   */
  public static EventLoop usingHandlersOnce(boolean all) {
    return new PlainLoop() {
      @Override
      void fail(Throwable error) {
        super.fail(error);
        errorHandler = null;
      }

      @Override
      public void onUnhandledRejection(Consumer<Throwable> handler) {
        rejectionHandler =
            reason -> {
              rejectionHandler = all ? null : rejectionHandler;
              handler.accept(reason);
            };
      }

      @Override
      public void onBeforeExit(Runnable handler) {
        beforeExit =
            () -> {
              beforeExit = all ? null : beforeExit;
              handler.run();
            };
      }
    };
  }

  /**
   * Orders timers by deadlines that are rounded to whole milliseconds, so that many of them tie.
   */
  public static EventLoop byWholeMilliseconds() {
    return new PlainLoop() {
      @Override
      void arm(Task timer, long start) {
        super.arm(timer, start / MS * MS);
      }
    };
  }

  /** Runs the main script and nothing else. */
  public static EventLoop droppingAll() {
    return new PlainLoop() {
      @Override
      public Set<Capability> capabilities() {
        return Set.of(Capability.TIMEOUT, Capability.IMMEDIATE, Capability.IO);
      }

      @Override
      void live() {}
    };
  }

  /** Runs ticks and immediates newest first, on a second thread. */
  public static EventLoop backwardsOnAnotherThread() {
    return new EventLoop() {
      private final Deque<Runnable> stack = new ArrayDeque<>();

      @Override
      public Set<Capability> capabilities() {
        return Set.of(Capability.TICK, Capability.IMMEDIATE, Capability.ENDS_WHEN_IDLE);
      }

      @Override
      public void run(Runnable main) {
        main.run();
        CompletableFuture.runAsync(
                () -> {
                  while (!stack.isEmpty()) {
                    stack.pop().run();
                  }
                },
                work -> new Thread(work).start())
            .join();
      }

      @Override
      public void nextTick(Runnable callback) {
        stack.push(callback);
      }

      @Override
      public Handle setImmediate(Runnable callback) {
        stack.push(callback);
        return Handle.NONE;
      }
    };
  }

  /** Has only timeouts, and runs them on its own thread, which never ends by itself. */
  public static EventLoop onItsOwnThread() {
    return new EventLoop() {
      private final ScheduledExecutorService executor =
          Executors.newSingleThreadScheduledExecutor();
      private final PlainLoop plain =
          new PlainLoop() {
            @Override
            void live() {
              while (!closed) {
                spin();
                sleep(MS);
              }
            }
          };

      @Override
      public Set<Capability> capabilities() {
        return Set.of(Capability.TIMEOUT);
      }

      @Override
      public void run(Runnable main) {
        executor.execute(() -> plain.run(main));
      }

      @Override
      public Handle setTimeout(Runnable callback, Duration delay) {
        return plain.setTimeout(callback, delay);
      }

      @Override
      public void close() {
        plain.close();
        executor.shutdown();
      }
    };
  }
}
