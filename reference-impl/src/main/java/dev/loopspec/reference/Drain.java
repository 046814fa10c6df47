package dev.loopspec.reference;

import dev.loopspec.internal.reference.world.World;
import dev.loopspec.spi.Handle;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs callbacks, handles the errors that they throw, and runs the "drain" after each callback.
 *
 * <p>The drain runs all {@code nextTick} callbacks (ticks) and then all microtasks, and repeats
 * that until both queues are empty. It also reports unhandled promise rejections.
 */
final class Drain {
  private final World world;
  private final LoopThread thread;
  private final Runnable afterHandledError;
  private final CallbackQueue ticks = new CallbackQueue();
  private final CallbackQueue microtasks = new CallbackQueue();
  private final Queue<Rejection> rejections = new ArrayDeque<>();
  private final Handlers<Consumer<Throwable>> errorHandlers = new Handlers<>(this::exitCalls);
  private final Queue<Rejection> handledLate = new ArrayDeque<>();
  private final Handlers<Consumer<Throwable>> rejectionHandlers = new Handlers<>(this::exitCalls);
  private final Handlers<Consumer<Throwable>> lateHandlers = new Handlers<>(this::exitCalls);
  private @Nullable EngineJobs engine;
  private int tickErrors;
  private boolean deferred;
  private int exitCalls;

  private final class Rejection implements Handle {
    final Throwable reason;
    boolean handled;
    boolean reported;

    Rejection(Throwable reason) {
      this.reason = reason;
    }

    @Override
    public void cancel() {
      thread.check("cancel");
      if (reported && !handled) {
        handledLate.add(this);
      }
      handled = true;
    }
  }

  Drain(World world, LoopThread thread, Runnable afterHandledError) {
    this.thread = thread;
    this.world = world;
    this.afterHandledError = afterHandledError;
  }

  void nextTick(Runnable callback) {
    ticks.add(callback);
  }

  void queueMicrotask(Runnable callback) {
    if (engine == null) {
      microtasks.add(callback);
    } else {
      engine.add(callback);
    }
  }

  void useJobQueue(JobQueue jobs) {
    if (engine != null || !microtasks.isEmpty()) {
      throw new IllegalStateException(
          "useJobQueue must be called once, before any microtask is queued");
    }
    engine = new EngineJobs(jobs, this);
  }

  Handle reject(Throwable reason) {
    Rejection rejection = new Rejection(reason);
    rejections.add(rejection);
    return rejection;
  }

  void onError(Consumer<Throwable> handler) {
    errorHandlers.add(handler);
  }

  boolean hasErrorHandler() {
    return !errorHandlers.isEmpty();
  }

  void onUnhandledRejection(Consumer<Throwable> handler) {
    rejectionHandlers.add(handler);
  }

  void onRejectionHandled(Consumer<Throwable> handler) {
    lateHandlers.add(handler);
  }

  /** Ends the loop as soon as the running callback returns. */
  void stop() {
    exitCalls++;
  }

  /** How often the program has called {@code exit}. */
  int exitCalls() {
    return exitCalls;
  }

  /** Runs a callback and the drain after it. */
  void callAndDrain(Runnable callback) {
    after(call(callback), true);
  }

  /**
   * Runs a callback without the drain. Returns true if it returned normally, and false if it threw.
   */
  boolean call(Runnable callback) {
    Throwable error = attempt(callback);
    if (error != null) {
      handle(error);
    }
    return error == null;
  }

  /** Runs a callback without the drain, and returns what it threw, or null. */
  @Nullable Throwable attempt(Runnable callback) {
    if (engine != null) {
      engine.mayWait = true;
    }
    try {
      callback.run();
    } catch (Throwable error) {
      return error;
    }
    if (exitCalls > 0) {
      throw new AbruptEnd(null, true);
    }
    return null;
  }

  /**
   * Passes an error to the error handler. If there is no handler, or the handler throws, the loop
   * ends.
   */
  void handle(Throwable error) {
    boolean hasNone = errorHandlers.isEmpty();
    Throwable unhandled =
        hasNone ? error : attempt(() -> errorHandlers.callEach(handler -> handler.accept(error)));
    if (unhandled != null) {
      throw new AbruptEnd(unhandled, hasNone);
    }

    afterHandledError.run();
  }

  /**
   * Runs the drain after a callback. If the callback threw, the drain may be postponed until after
   * the next callback.
   *
   * @param returned true if the callback returned normally, false if it threw
   * @param node24Defers whether Node 24 postpones the drain after an error at this point
   */
  void after(boolean returned, boolean node24Defers) {
    if (returned || !defer(node24Defers)) {
      run();
    }
  }

  /**
   * How many ticks have thrown so far. Only ticks are counted, because in Node no other error
   * interrupts a drain.
   */
  int tickErrors() {
    return tickErrors;
  }

  /**
   * Marks a point at which a drain that was postponed by an error may run. Node may run such a
   * drain before a phase, or after one of Node's internal callbacks at the start of a phase.
   *
   * @param onNode24 whether Node 24 runs the postponed drain at this point
   */
  void mayResume(boolean onNode24) {
    if (deferred && world.may(World.Choice.RESUME_DRAIN, onNode24)) {
      run();
    }
  }

  void run() {
    deferred = false;
    while (!isEmpty()) {
      for (Runnable tick = ticks.poll(); tick != null; tick = ticks.poll()) {
        if (!call(tick)) {
          tickErrors++;
          if (defer(true)) {
            return;
          }
        }
      }
      runMicrotasks();
      if (ticks.isEmpty()) {
        announceLateHandling();
        reportRejections();
      }
    }
  }

  /**
   * Runs the drain after the exit handlers. It runs microtasks and reports rejections, but does not
   * run ticks.
   */
  void runWithoutTicks() {
    while (hasMicrotasks() || !rejections.isEmpty()) {
      runMicrotasks();
      reportRejections();
    }
  }

  private boolean hasMicrotasks() {
    return engine == null ? !microtasks.isEmpty() : engine.mayWait;
  }

  private void runMicrotasks() {
    while (engine != null && engine.mayWait) {
      engine.runAll();
    }
    for (Runnable microtask = microtasks.poll(); microtask != null; microtask = microtasks.poll()) {
      call(microtask);
    }
  }

  private boolean isEmpty() {
    return ticks.isEmpty() && !hasMicrotasks() && rejections.isEmpty() && handledLate.isEmpty();
  }

  private boolean defer(boolean onNode24) {
    deferred = !isEmpty() && world.may(World.Choice.DEFER_DRAIN, onNode24);
    return deferred;
  }

  private void announceLateHandling() {
    while (!handledLate.isEmpty()) {
      Throwable reason = handledLate.remove().reason;
      if (!lateHandlers.isEmpty()) {
        call(() -> lateHandlers.callEach(handler -> handler.accept(reason)));
      }
    }
  }

  private void reportRejections() {
    if (rejections.isEmpty()) {
      return;
    }
    List<Rejection> batch = rejections.stream().filter(rejection -> !rejection.handled).toList();
    rejections.clear();
    for (Rejection rejection : batch) {
      if (rejection.handled && !world.may(World.Choice.REPORT_HANDLED, true)) {
        continue;
      }
      rejection.reported = true;
      if (rejectionHandlers.isEmpty()) {
        handle(rejection.reason);
      } else {
        call(() -> rejectionHandlers.callEach(handler -> handler.accept(rejection.reason)));
      }
    }
  }
}
