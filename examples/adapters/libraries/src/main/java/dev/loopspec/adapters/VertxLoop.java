package dev.loopspec.adapters;

import static dev.loopspec.spi.Capability.BACKGROUND_IO;
import static dev.loopspec.spi.Capability.CANCEL_TIMER;
import static dev.loopspec.spi.Capability.IMMEDIATE;
import static dev.loopspec.spi.Capability.INTERVAL;
import static dev.loopspec.spi.Capability.TICK;
import static dev.loopspec.spi.Capability.TIMEOUT;

import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.spi.Handle;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileProps;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;

/** One event-loop context of Vert.x. */
public final class VertxLoop implements EventLoop {
  private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
  private final Context context = vertx.getOrCreateContext();

  @Override
  public Set<Capability> capabilities() {
    return EnumSet.of(TIMEOUT, INTERVAL, CANCEL_TIMER, IMMEDIATE, TICK, BACKGROUND_IO);
  }

  @Override
  public void run(Runnable main) {
    post(main);
  }

  @Override
  public Handle setTimeout(Runnable callback, Duration delay) {
    long id = vertx.setTimer(millis(delay), fired -> callback.run());
    return () -> vertx.cancelTimer(id);
  }

  @Override
  public Handle setInterval(Runnable callback, Duration delay) {
    long id = vertx.setPeriodic(millis(delay), fired -> callback.run());
    return () -> vertx.cancelTimer(id);
  }

  @Override
  public Handle setImmediate(Runnable callback) {
    post(callback);
    return Handle.NONE;
  }

  @Override
  public void nextTick(Runnable callback) {
    post(callback);
  }

  @Override
  public void startBackgroundIo(Runnable callback) {
    Future<FileProps> props = vertx.fileSystem().props(".");
    // If the future is already complete, onComplete calls the listener synchronously. In that case,
    // post the callback so that it runs later.
    boolean[] isListening = {false};
    props.onComplete(
        result -> {
          if (isListening[0]) {
            callback.run();
          } else {
            post(callback);
          }
        });
    isListening[0] = true;
  }

  /**
   * Closes Vert.x, and waits until that has finished. A single Netty thread closes all Vert.x
   * instances, and without the wait a backlog would build up on it.
   */
  @Override
  public void close() {
    vertx.close().await();
  }

  private void post(Runnable callback) {
    context.runOnContext(nothing -> callback.run());
  }

  /** Vert.x refuses a delay under 1 ms. */
  private static long millis(Duration delay) {
    return Math.max(1, delay.toMillis());
  }
}
