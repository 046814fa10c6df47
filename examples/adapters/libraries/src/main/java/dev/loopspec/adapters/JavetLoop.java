package dev.loopspec.adapters;

import static dev.loopspec.spi.Capability.BACKGROUND_IO;
import static dev.loopspec.spi.Capability.CANCEL_IMMEDIATE;
import static dev.loopspec.spi.Capability.CANCEL_TIMER;
import static dev.loopspec.spi.Capability.CLOSE;
import static dev.loopspec.spi.Capability.ENDS_WHEN_IDLE;
import static dev.loopspec.spi.Capability.IMMEDIATE;
import static dev.loopspec.spi.Capability.INTERVAL;
import static dev.loopspec.spi.Capability.MICROTASK;
import static dev.loopspec.spi.Capability.PENDING;
import static dev.loopspec.spi.Capability.REFRESH;
import static dev.loopspec.spi.Capability.TICK;
import static dev.loopspec.spi.Capability.TIMEOUT;
import static java.util.Objects.requireNonNull;

import com.caoccao.javet.values.V8Value;
import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.spi.Handle;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An adapter for Javet, which embeds real Node in the JVM. It does not support unhandled errors or
 * {@code process.exit}, because either would end the whole JVM.
 */
public class JavetLoop implements EventLoop {
  private @Nullable JavetNode node;

  @Override
  public Set<Capability> capabilities() {
    return EnumSet.of(
        TIMEOUT,
        INTERVAL,
        CANCEL_TIMER,
        REFRESH,
        IMMEDIATE,
        CANCEL_IMMEDIATE,
        TICK,
        MICROTASK,
        BACKGROUND_IO,
        PENDING,
        CLOSE,
        ENDS_WHEN_IDLE);
  }

  @Override
  public void run(Runnable main) {
    try (JavetNode started = new JavetNode()) {
      node = started;
      start(main);
      started.await();
    }
  }

  /**
   * Runs the main script as a close callback. In Node a timers phase follows the main script, but
   * Javet skips that phase. A close callback is also followed by a timers phase, so this restores
   * Node's order.
   */
  void start(Runnable main) {
    queueClose(main);
  }

  @Override
  public Handle setTimeout(Runnable callback, Duration delay) {
    return handle(
        "clearTimeout",
        schedule(
            "(f) => setTimeout(f, " + (delay.getSeconds() * 1e3 + delay.getNano() / 1e6) + ")",
            callback));
  }

  @Override
  public Handle setInterval(Runnable callback, Duration delay) {
    return handle(
        "clearInterval",
        schedule(
            "(f) => setInterval(f, " + (delay.getSeconds() * 1e3 + delay.getNano() / 1e6) + ")",
            callback));
  }

  @Override
  public Handle setImmediate(Runnable callback) {
    return handle("clearImmediate", schedule("setImmediate", callback));
  }

  @Override
  public void nextTick(Runnable callback) {
    schedule("process.nextTick", callback);
  }

  @Override
  public void queueMicrotask(Runnable callback) {
    schedule("queueMicrotask", callback);
  }

  @Override
  public void startBackgroundIo(Runnable callback) {
    schedule("(f) => require('fs').stat('.', () => f())", callback);
  }

  @Override
  public void queuePending(Runnable callback) {
    schedule("(f) => require('net').connect('./no-such-socket').on('error', () => f())", callback);
  }

  @Override
  public void queueClose(Runnable callback) {
    schedule("(f) => new MessageChannel().port1.on('close', () => f()).close()", callback);
  }

  final V8Value schedule(String function, Runnable callback) {
    return node().call(function, node().callback(callback));
  }

  private Handle handle(String cancel, V8Value work) {
    return new JavetHandle(node(), cancel, work);
  }

  final JavetNode node() {
    return requireNonNull(node);
  }
}
