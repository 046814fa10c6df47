package dev.loopspec.adapters;

import static dev.loopspec.spi.Capability.CANCEL_TIMER;
import static dev.loopspec.spi.Capability.ENDS_WHEN_IDLE;
import static dev.loopspec.spi.Capability.IMMEDIATE;
import static dev.loopspec.spi.Capability.IO;
import static dev.loopspec.spi.Capability.TICK;
import static dev.loopspec.spi.Capability.TIMEOUT;

import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.spi.Handle;
import io.activej.eventloop.Eventloop;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;

/** ActiveJ's {@link Eventloop}, which runs on the caller's thread until it is idle. */
public final class ActiveJLoop implements EventLoop {
  private final Eventloop loop = Eventloop.builder().withCurrentThread().build();

  @Override
  public Set<Capability> capabilities() {
    return EnumSet.of(TIMEOUT, CANCEL_TIMER, IMMEDIATE, TICK, IO, ENDS_WHEN_IDLE);
  }

  @Override
  public void run(Runnable main) {
    loop.post(main);
    loop.run();
  }

  @Override
  public Handle setTimeout(Runnable callback, Duration delay) {
    return loop.delay(delay, callback)::cancel;
  }

  @Override
  public Handle setImmediate(Runnable callback) {
    loop.postNext(callback);
    return Handle.NONE;
  }

  @Override
  public void nextTick(Runnable callback) {
    loop.postLast(callback); // post() would add the callback at the front of the queue.
  }

  @Override
  public Runnable startIo(Runnable callback) {
    loop.startExternalTask();
    return () -> {
      loop.execute(callback);
      loop.completeExternalTask();
    };
  }

  @Override
  public void close() {
    loop.breakEventloop();
  }
}
