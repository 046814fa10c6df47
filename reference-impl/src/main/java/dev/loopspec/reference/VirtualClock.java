package dev.loopspec.reference;

import dev.loopspec.spi.LoopClock;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * A simulated clock that starts at zero. It does not follow real time. The loop moves it forward
 * instead of waiting, and a callback can move it by calling {@link #block}.
 */
final class VirtualClock implements LoopClock {
  private static final Duration LATEST = Duration.ofMillis(Long.MAX_VALUE / 2);

  private volatile Duration time = Duration.ZERO;

  long millis() {
    return time.toMillis();
  }

  /**
   * The time in nanoseconds. After 292 years it stays at Long.MAX_VALUE, although timers keep
   * working.
   */
  @Override
  public long nanoTime() {
    return TimeUnit.NANOSECONDS.convert(time);
  }

  @Override
  public synchronized void block(Duration more) {
    if (!more.isNegative()) {
      time = more.compareTo(LATEST.minus(time)) < 0 ? time.plus(more) : LATEST;
    }
  }

  synchronized void jumpTo(long millis) {
    block(Duration.ofMillis(millis).minus(time));
  }
}
