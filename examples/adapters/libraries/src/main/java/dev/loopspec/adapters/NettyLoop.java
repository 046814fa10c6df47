package dev.loopspec.adapters;

import static dev.loopspec.spi.Capability.CANCEL_TIMER;
import static dev.loopspec.spi.Capability.IMMEDIATE;
import static dev.loopspec.spi.Capability.INTERVAL;
import static dev.loopspec.spi.Capability.IO;
import static dev.loopspec.spi.Capability.TICK;
import static dev.loopspec.spi.Capability.TIMEOUT;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.spi.Handle;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SingleThreadEventLoop;
import io.netty.channel.nio.NioIoHandler;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;

/** An adapter for a single Netty NIO event loop. */
public final class NettyLoop implements EventLoop {
  private final SingleThreadEventLoop loop =
      (SingleThreadEventLoop) new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory()).next();

  @Override
  public Set<Capability> capabilities() {
    return EnumSet.of(TIMEOUT, INTERVAL, CANCEL_TIMER, IMMEDIATE, TICK, IO);
  }

  @Override
  public void run(Runnable main) {
    loop.execute(main);
  }

  @Override
  public Handle setTimeout(Runnable callback, Duration delay) {
    return Handle.of(loop.schedule(callback, NANOSECONDS.convert(delay), NANOSECONDS));
  }

  @Override
  public Handle setInterval(Runnable callback, Duration delay) {
    // scheduleAtFixedRate refuses a period of zero.
    long period = Math.max(1, NANOSECONDS.convert(delay));
    return Handle.of(loop.scheduleAtFixedRate(callback, period, period, NANOSECONDS));
  }

  @Override
  public Handle setImmediate(Runnable callback) {
    loop.executeAfterEventLoopIteration(callback);
    return Handle.NONE;
  }

  @Override
  public void nextTick(Runnable callback) {
    loop.execute(callback);
  }

  @Override
  public Runnable startIo(Runnable callback) {
    return () -> loop.execute(callback);
  }

  @Override
  public void close() {
    var unused = loop.shutdownGracefully(0, 0, NANOSECONDS);
  }
}
