package dev.loopspec.adapters;

import static dev.loopspec.spi.Capability.CANCEL_IMMEDIATE;
import static dev.loopspec.spi.Capability.CANCEL_TIMER;
import static dev.loopspec.spi.Capability.IMMEDIATE;
import static dev.loopspec.spi.Capability.INTERVAL;
import static dev.loopspec.spi.Capability.TICK;
import static dev.loopspec.spi.Capability.TIMEOUT;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.spi.Handle;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** The JDK's {@link ScheduledThreadPoolExecutor}, with one thread. */
public final class ExecutorLoop implements EventLoop {
  private final ScheduledExecutorService executor = new ScheduledThreadPoolExecutor(1);

  @Override
  public Set<Capability> capabilities() {
    return EnumSet.of(TIMEOUT, INTERVAL, CANCEL_TIMER, IMMEDIATE, CANCEL_IMMEDIATE, TICK);
  }

  @Override
  public void run(Runnable main) {
    executor.execute(main);
  }

  @Override
  public Handle setTimeout(Runnable callback, Duration delay) {
    return Handle.of(executor.schedule(callback, NANOSECONDS.convert(delay), NANOSECONDS));
  }

  @Override
  public Handle setInterval(Runnable callback, Duration delay) {
    // scheduleAtFixedRate refuses a period of zero.
    long period = Math.max(1, NANOSECONDS.convert(delay));
    return Handle.of(executor.scheduleAtFixedRate(callback, period, period, NANOSECONDS));
  }

  @Override
  public Handle setImmediate(Runnable callback) {
    return Handle.of(executor.submit(callback));
  }

  @Override
  public void nextTick(Runnable callback) {
    executor.execute(callback);
  }

  @Override
  public void close() {
    executor.shutdownNow();
  }
}
