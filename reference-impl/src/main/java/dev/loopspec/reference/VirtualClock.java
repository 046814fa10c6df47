package dev.loopspec.reference;

import dev.loopspec.spi.LoopClock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Time that starts at zero, and passes only when the loop would wait or a callback blocks. */
final class VirtualClock implements LoopClock {
  private final AtomicLong nanos = new AtomicLong();

  @Override
  public long nanoTime() {
    return nanos.get();
  }

  @Override
  public void block(Duration time) {
    nanos.addAndGet(Math.max(0, time.toNanos()));
  }
}
