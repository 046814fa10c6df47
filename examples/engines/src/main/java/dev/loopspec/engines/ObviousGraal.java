package dev.loopspec.engines;

import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.spi.Handle;
import dev.loopspec.spi.JsEngine;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.Value;
import org.graalvm.polyglot.proxy.ProxyExecutable;

/**
 * GraalJS connected to the loop in the obvious way, which is wrong. Timers and ticks go to the
 * loop, but promises stay with the engine, which runs them before the ticks.
 */
public final class ObviousGraal implements JsEngine {
  @Override
  public void run(String source, Consumer<String> print) {
    ReferenceLoop loop = new ReferenceLoop();
    try (Context context = Graal.newContext()) {
      Value global = context.getBindings("js");
      Value process = context.eval("js", "globalThis.process = {}");
      define(
          global,
          "setTimeout",
          values -> loop.setTimeout(values[0]::executeVoid, delay(values[1])));
      define(
          global,
          "setInterval",
          values -> loop.setInterval(values[0]::executeVoid, delay(values[1])));
      define(global, "setImmediate", values -> loop.setImmediate(values[0]::executeVoid));
      for (String name : List.of("clearTimeout", "clearInterval", "clearImmediate")) {
        perform(global, name, value -> value.<Handle>asHostObject().cancel());
      }
      perform(global, "queueMicrotask", value -> loop.queueMicrotask(value::executeVoid));
      perform(process, "nextTick", value -> loop.nextTick(value::executeVoid));
      perform(global, "print", value -> print.accept(value.asString()));
      context.eval("js", "console.log = (...values) => print(values.join(' '))");
      loop.run(() -> context.eval(Graal.script(source)));
    }
  }

  private static Duration delay(Value ms) {
    return Duration.ofMillis(ms.fitsInDouble() ? (long) ms.asDouble() : 0);
  }

  private static void define(Value owner, String name, ProxyExecutable function) {
    owner.putMember(name, function);
  }

  private static void perform(Value owner, String name, Consumer<Value> action) {
    define(
        owner,
        name,
        values -> {
          if (!values[0].isNull()) {
            action.accept(values[0]);
          }
          return true;
        });
  }
}
