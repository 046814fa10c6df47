package dev.loopspec.engines;

import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.spi.Handle;
import dev.loopspec.spi.JsEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.HostAccess.Export;
import org.graalvm.polyglot.PolyglotException;
import org.graalvm.polyglot.Source;
import org.graalvm.polyglot.Value;

/**
 * GraalJS with Node's timers, ticks, promises and process events, on the reference loop. It is an
 * example of how to connect an engine to the loop, and not a complete runtime.
 */
public final class GraalOnTheLoop implements JsEngine {
  private static final Source GLOBALS = Graal.resource("node-globals.js");

  private final ReferenceLoop loop = new ReferenceLoop();
  private final Context context = Graal.newContext();
  private final Source globals;
  private Consumer<String> print = line -> {};
  private boolean halted;
  private String failure = "";

  /** An engine for one script. */
  public GraalOnTheLoop() {
    this(GLOBALS);
  }

  GraalOnTheLoop(Source globals) {
    this.globals = globals;
  }

  /** Runs the script in the given file. */
  public static void main(String[] args) throws IOException {
    new GraalOnTheLoop().run(Files.readString(Path.of(args[0])), System.out::println);
  }

  @Override
  public void run(String source, Consumer<String> lines) {
    print = lines;
    context.enter();
    try {
      loop.run(
          () -> {
            loop.useJobQueue(new GraalJobs(context, loop));
            Value events = context.eval(globals).execute(this);
            loop.onError(
                error ->
                    call(
                        () ->
                            events.invokeMember(
                                "error", valueOf(error), error instanceof GraalJobs.Rejection)));
            loop.onRejectionHandled(
                error -> call(() -> events.invokeMember("handled", promiseOf(error))));
            loop.onBeforeExit(() -> call(() -> events.invokeMember("beforeExit")));
            loop.onExit(() -> call(() -> events.invokeMember("exit")));
            call(() -> context.eval(Graal.script(source)));
          });
    } catch (CompletionException fromAHandler) {
      failure = halted ? failure : String.valueOf(fromAHandler.getCause());
    } finally {
      context.leave();
      context.close(true);
    }
    if (!failure.isEmpty()) {
      throw new IllegalStateException(failure);
    }
  }

  /**
   * Calls into the engine. After {@link #halt} every such call throws. That exception is ignored,
   * because it does not come from the script.
   */
  private void call(Runnable intoTheEngine) {
    try {
      intoTheEngine.run();
    } catch (RuntimeException error) {
      if (!halted) {
        throw error;
      }
    }
  }

  private Runnable callback(Value function) {
    return () -> call(function::executeVoid);
  }

  private static Object valueOf(Throwable error) {
    return error instanceof GraalJobs.Rejection rejection
        ? rejection.reason
        : error instanceof PolyglotException thrown && thrown.getGuestObject() != null
            ? thrown.getGuestObject()
            : error.toString();
  }

  private static Value promiseOf(Throwable rejection) {
    return ((GraalJobs.Rejection) rejection).promise;
  }

  // The methods below are called by node-globals.js.

  @Export
  public Handle timer(Value function, double ms, boolean repeats) {
    Duration delay = Duration.ofMillis((long) ms);
    return repeats
        ? loop.setInterval(callback(function), delay)
        : loop.setTimeout(callback(function), delay);
  }

  @Export
  public Handle immediate(Value function) {
    return loop.setImmediate(callback(function));
  }

  @Export
  public void change(Handle handle, String how) {
    switch (how) {
      case "ref" -> handle.ref();
      case "unref" -> handle.unref();
      case "refresh" -> handle.refresh();
      default -> handle.cancel();
    }
  }

  @Export
  public void tick(Value function) {
    loop.nextTick(callback(function));
  }

  @Export
  public void microtask(Value function) {
    loop.queueMicrotask(callback(function));
  }

  @Export
  public void onUnhandledRejection(Value listener) {
    loop.onUnhandledRejection(
        error -> call(() -> listener.executeVoid(valueOf(error), promiseOf(error))));
  }

  @Export
  public double now() {
    return loop.clock().nanoTime() / 1e6;
  }

  @Export
  public void print(String line) {
    print.accept(line);
  }

  /**
   * Stops the script at once, skipping every {@code catch} block and every queued job. If a reason
   * is given, the run fails with it.
   */
  @Export
  public void halt(String reason) {
    halted = true;
    failure = reason;
    loop.exit();
    context.close(true);
  }
}
