package dev.loopspec.adapters;

import com.caoccao.javet.exceptions.JavetException;
import com.caoccao.javet.interop.NodeRuntime;
import com.caoccao.javet.interop.V8Host;
import com.caoccao.javet.interop.callback.IJavetDirectCallable;
import com.caoccao.javet.interop.callback.JavetCallbackContext;
import com.caoccao.javet.interop.callback.JavetCallbackType;
import com.caoccao.javet.values.V8Value;
import com.caoccao.javet.values.primitive.V8ValueInteger;
import com.caoccao.javet.values.reference.V8ValueFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * A Node runtime inside the JVM, and the code that carries callbacks and errors between Java and
 * JavaScript.
 */
final class JavetNode implements AutoCloseable {
  /**
   * Closing the runtime frees every value in it, and logs a warning about that. We turn the warning
   * off, and hold the logger in a field so that the setting is not garbage-collected.
   */
  private static final Logger LOG = Logger.getLogger(NodeRuntime.class.getName());

  static {
    LOG.setLevel(Level.SEVERE);
  }

  private static final String SETUP =
      """
      () => {
        process.removeAllListeners('warning');
        globalThis.errorFor = (index) => Object.assign(new Error('from Java'), { index });
        globalThis.throwing = (f) => (x) => { const index = f(x); if (index >= 0) throw errorFor(index); };
      }""";

  private final NodeRuntime node;

  /** A Java error is passed through JavaScript as its index in this list. */
  private final List<Throwable> errors = new ArrayList<>();

  JavetNode() {
    node = unchecked(() -> V8Host.getNodeInstance().createV8Runtime());
    call(SETUP);
  }

  /**
   * Calls a JavaScript function, given as source. The returned value stays valid until {@link
   * #close}.
   */
  V8Value call(String function, Object... arguments) {
    return unchecked(
        () -> {
          try (V8ValueFunction compiled = node.getExecutor(function).execute()) {
            return compiled.call(null, arguments);
          }
        });
  }

  V8Value callback(Runnable callback) {
    return function(arguments -> callback.run());
  }

  V8Value handler(Consumer<Throwable> handler) {
    return function(
        arguments -> handler.accept(errors.get(((V8ValueInteger) arguments[0]).getValue())));
  }

  int error(Throwable error) {
    errors.add(error);
    return errors.size() - 1;
  }

  private V8Value function(Consumer<V8Value[]> body) {
    IJavetDirectCallable.NoThisAndResult<JavetException> callable =
        arguments -> {
          try {
            body.accept(arguments);
            return node.createV8ValueInteger(-1);
          } catch (Throwable thrown) {
            return node.createV8ValueInteger(error(thrown));
          }
        };
    var context =
        new JavetCallbackContext("callback", JavetCallbackType.DirectCallNoThisAndResult, callable);
    return call("throwing", unchecked(() -> node.createV8ValueFunction(context)));
  }

  /** Runs Node's loop until it is idle. */
  void await() {
    node.await();
  }

  @Override
  public void close() {
    node.setStopping(true);
    unchecked(
        () -> {
          node.close();
          return node;
        });
  }

  private static <T> T unchecked(Callable<T> call) {
    try {
      return call.call();
    } catch (Exception error) {
      throw new IllegalStateException(error);
    }
  }
}
