package dev.loopspec.adapters;

import dev.loopspec.spi.JsEngine;
import java.util.function.Consumer;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.LambdaFunction;
import org.mozilla.javascript.ScriptableObject;
import org.mozilla.javascript.Undefined;
import org.mozilla.javascript.tools.shell.Timers;

/** Runs a script in the Rhino engine, with the timer functions that Rhino's shell provides. */
public final class RhinoEngine implements JsEngine {
  @Override
  public void run(String source, Consumer<String> print) throws InterruptedException {
    try (Context context = Context.enter()) {
      context.setInterpretedMode(true);
      ScriptableObject scope = context.initSafeStandardObjects();
      Timers timers = new Timers();
      timers.install(scope);
      scope.put(
          "print",
          scope,
          new LambdaFunction(
              scope,
              1,
              (current, local, self, arguments) -> {
                print.accept(Context.toString(arguments[0]));
                return Undefined.instance;
              }));
      context.evaluateString(scope, source, "script.js", 1, null);
      timers.runAllTimers(context, scope);
    }
  }
}
