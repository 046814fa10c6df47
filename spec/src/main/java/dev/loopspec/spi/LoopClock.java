package dev.loopspec.spi;

import dev.loopspec.api.PublicApi;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** The clock that a loop's timers follow. A loop that uses virtual time supplies its own clock. */
@PublicApi
public interface LoopClock {
  /** The real clock. It reads {@link System#nanoTime}, and its {@code block} really sleeps. */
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

  /** The time in nanoseconds since an arbitrary fixed moment. The value never decreases. */
  long nanoTime();

  /** Blocks for the given time, to simulate a slow callback. A virtual clock just advances. */
  void block(Duration time);
}
