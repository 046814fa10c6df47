package dev.loopspec.spi;

import dev.loopspec.api.PublicApi;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** The time by which a loop runs its timers. A loop on virtual time supplies its own. */
@PublicApi
public interface LoopClock {
  /** {@link System#nanoTime}, and real sleeping. */
  LoopClock SYSTEM =
      new LoopClock() {
        @Override
        public long nanoTime() {
          return System.nanoTime();
        }

        @Override
        public void block(Duration time) {
          long end = System.nanoTime() + time.toNanos();
          for (long left = time.toNanos();
              left > 0 && !Thread.currentThread().isInterrupted();
              left = end - System.nanoTime()) {
            LockSupport.parkNanos(left);
          }
        }
      };

  /** Nanoseconds since any fixed moment; never goes back. */
  long nanoTime();

  /** Blocks for the given time, to simulate a slow callback. A virtual clock just advances. */
  void block(Duration time);
}
