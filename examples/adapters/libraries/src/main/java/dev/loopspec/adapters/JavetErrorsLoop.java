package dev.loopspec.adapters;

import static dev.loopspec.spi.Capability.ENDS_WHEN_IDLE;
import static dev.loopspec.spi.Capability.ERRORS;
import static dev.loopspec.spi.Capability.PENDING;
import static dev.loopspec.spi.Capability.REJECTIONS;

import com.caoccao.javet.values.V8Value;
import dev.loopspec.spi.Capability;
import dev.loopspec.spi.Handle;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A variant of {@link JavetLoop} (real Node inside the JVM) that supports error handlers. It does
 * not declare the capability ENDS_WHEN_IDLE. That stops the conformance kit from testing unhandled
 * errors, which would end the JVM.
 */
public final class JavetErrorsLoop extends JavetLoop {
  /**
   * The capability PENDING is left out. {@code queuePending} relies on a socket's 'error' listener,
   * which Node calls from a tick. If an earlier error has postponed the ticks, that listener does
   * not run in the pending phase.
   */
  @Override
  public Set<Capability> capabilities() {
    Set<Capability> capabilities = super.capabilities();
    capabilities.addAll(EnumSet.of(ERRORS, REJECTIONS));
    capabilities.removeAll(EnumSet.of(ENDS_WHEN_IDLE, PENDING));
    return capabilities;
  }

  /**
   * Runs the main script as a close callback, followed by an empty close callback. Node runs the
   * ticks and microtasks even after a main script that throws. Here they run after the empty
   * callback instead.
   */
  @Override
  void start(Runnable main) {
    queueClose(() -> {});
    queueClose(main);
  }

  /**
   * Gets a close callback by closing a socket. The superclass closes a message port instead, but a
   * port catches its listener's error and throws it again later, from a tick.
   */
  @Override
  public void queueClose(Runnable callback) {
    schedule(
        "(f) => require('net').connect('./no-such-socket').on('error', () => {}).on('close', () => f()).destroy()",
        callback);
  }

  @Override
  public void onError(Consumer<Throwable> handler) {
    listen("uncaughtException", handler);
  }

  @Override
  public void onUnhandledRejection(Consumer<Throwable> handler) {
    listen("unhandledRejection", handler);
  }

  @Override
  public Handle reject(Throwable reason) {
    V8Value boxed =
        node().call("(index) => [Promise.reject(errorFor(index))]", node().error(reason));
    return () -> node().call("([promise]) => void promise.catch(() => {})", boxed);
  }

  private void listen(String event, Consumer<Throwable> handler) {
    node()
        .call(
            "(event, f) => process.on(event, (error) => f(error.index))",
            event,
            node().handler(handler));
  }
}
