package dev.loopspec.loops;

import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.spi.Handle;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Loops for testing the kit's own behaviour. */
public final class Combinations {
  private Combinations() {}

  /** Reports a rejection that was handled in time, which no script shows, as it has no callback. */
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

  /** Loops that drop ticks whenever two of them are open at once. */
  public static Supplier<EventLoop> sharingState() {
    AtomicInteger running = new AtomicInteger();
    return () ->
        new PlainLoop() {
          @Override
          public void run(Runnable main) {
            running.incrementAndGet();
            try {
              super.run(main);
            } finally {
              running.decrementAndGet();
            }
          }

          @Override
          public void nextTick(Runnable callback) {
            if (running.get() == 1) {
              ticks.add(callback);
            } else {
              ticks.addFirst(callback);
            }
          }
        };
  }

  /** Only timeouts, on a thread of its own that never ends by itself. */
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
