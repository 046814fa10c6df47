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
 * Javet with error handlers. It does not declare ENDS_WHEN_IDLE, so the kit never throws an
 * unhandled error, which would end the JVM.
 */
public final class JavetErrorsLoop extends JavetLoop {
  /**
   * PENDING is left out. A socket's 'error' listener runs from a tick, so after an error has
   * delayed the ticks it would not run in the pending phase.
   */
  @Override
  public Set<Capability> capabilities() {
    Set<Capability> capabilities = super.capabilities();
    capabilities.addAll(EnumSet.of(ERRORS, REJECTIONS));
    capabilities.removeAll(EnumSet.of(ENDS_WHEN_IDLE, PENDING));
    return capabilities;
  }

  /**
   * Node runs the ticks and microtasks after a main script that throws. Here an extra close
   * callback makes that happen.
   */
  @Override
  void start(Runnable main) {
    queueClose(() -> {});
    queueClose(main);
  }

  /**
   * This closes a socket and not a message port, because a port would throw its listener's error
   * again from a tick.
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
