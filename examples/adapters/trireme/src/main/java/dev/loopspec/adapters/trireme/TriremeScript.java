package dev.loopspec.adapters.trireme;

import static java.util.Objects.requireNonNull;

import io.apigee.trireme.core.NodeEnvironment;
import io.apigee.trireme.core.NodeException;
import io.apigee.trireme.core.NodeModule;
import io.apigee.trireme.core.NodeRuntime;
import io.apigee.trireme.core.NodeScript;
import io.apigee.trireme.core.ScriptFuture;
import io.apigee.trireme.core.ScriptStatus;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mozilla.javascript.BaseFunction;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.Scriptable;
import org.mozilla.javascript.ScriptableObject;
import org.mozilla.javascript.Undefined;

/**
 * Runs Java code as the main script of Trireme, a Node implementation for the JVM, and carries
 * calls between Java and JavaScript.
 */
public final class TriremeScript {
  private static final NodeEnvironment NODE = newEnvironment();
  private static final String SOURCE =
      """
      require('loopspec')({
        setTimeout: setTimeout, setInterval: setInterval, setImmediate: setImmediate,
        clearTimeout: clearTimeout, clearInterval: clearInterval, clearImmediate: clearImmediate,
        nextTick: process.nextTick, stat: require('fs').stat,
        wrap: function (body) { return function () { body(); }; }
      });
      """;

  /**
   * The module {@code loopspec}, which Trireme finds as a service. It gives the script access to
   * the Java side.
   */
  public static final class Entry implements NodeModule {
    @Override
    public String getModuleName() {
      return "loopspec";
    }

    @Override
    public Scriptable registerExports(Context context, Scriptable global, NodeRuntime runtime) {
      return (Scriptable) runtime.getScriptObject().getAttachment();
    }
  }

  private @Nullable Scriptable functions;
  private volatile @Nullable ScriptFuture running;

  TriremeScript() {}

  /**
   * Creates the environment that all scripts share. Trireme sorts its list of Node versions during
   * the first lookup, without a lock, so two scripts that start at the same time can crash it. This
   * method therefore does the first lookup, before other threads can use the environment.
   */
  private static NodeEnvironment newEnvironment() {
    NodeEnvironment environment = new NodeEnvironment();
    environment.setDefaultNodeVersion("0.12");
    requireNonNull(environment.getDefaultNodeVersion(), "Node 0.12 is not on the class path");
    return environment;
  }

  /** Runs the script to its end. */
  void run(Runnable main) {
    try {
      NodeScript script = NODE.createScript("main.js", SOURCE, new String[0]);
      script.setAttachment(
          function(
              arguments -> {
                functions = (Scriptable) arguments[0];
                main.run();
              }));
      running = script.execute();
      ScriptStatus status = running.get();
      script.close();
      if (status.hasCause()) {
        throw new IllegalStateException(status.getCause());
      }
    } catch (NodeException | ExecutionException failed) {
      throw new IllegalStateException(failed);
    } catch (CancellationException closed) {
      // This is how stop() ends the script.
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Calls one of the JavaScript functions that are listed in {@link #SOURCE}. Any {@code Runnable}
   * argument is converted to a JavaScript function.
   */
  Object call(String name, Object... arguments) {
    Object[] converted =
        Arrays.stream(arguments)
            .map(
                one ->
                    one instanceof Runnable body
                        ? call("wrap", function(ignored -> body.run()))
                        : one)
            .toArray();
    return ScriptableObject.callMethod(requireNonNull(functions), name, converted);
  }

  void stop() {
    ScriptFuture future = running;
    if (future != null) {
      future.cancel(true);
    }
  }

  private static BaseFunction function(Consumer<Object[]> body) {
    return new BaseFunction() {
      @Override
      public Object call(Context context, Scriptable scope, Scriptable self, Object[] arguments) {
        body.accept(arguments);
        return Undefined.instance;
      }
    };
  }
}
