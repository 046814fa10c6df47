package dev.loopspec.internal.spec.play;

import static dev.loopspec.internal.spec.play.NullResultException.returned;
import static java.util.Objects.requireNonNull;

import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.spi.Handle;
import dev.loopspec.spi.LoopClock;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs ("plays") a {@link Scenario}, a test program in the form of data, on an event loop. It
 * records each callback and each call to the loop as an event. The player starts no thread, and
 * does not judge the result. Each run needs a new player.
 */
public final class Player {
  /**
   * Is notified of a run's progress. Each method is called on the thread of the running callback.
   */
  public interface Listener {
    /**
     * Called when a callback begins. {@code run} is the number of times that the callback has run
     * before. If this method returns false, the callback does nothing.
     */
    boolean begins(int callback, int run);

    /** Called just before the running callback performs its step with this index. */
    void reaches(int index, Step step);

    /** Called when a callback has finished. */
    void ends(int callback);

    /** Called when one of the loop's own methods has thrown. */
    void fails(Throwable error);

    /** Starts I/O that completes at some later time, and has {@code body} as its callback. */
    void startBackgroundIo(Kind kind, int callback, Runnable body);
  }

  /**
   * Options for how a scenario is played, which the scenario itself does not specify.
   *
   * @param thrown the class of error that a throwing callback throws
   * @param sharesBodies whether similar callbacks are passed to the loop as the same {@code
   *     Runnable} object
   * @param collectsGarbage whether the player drops every {@link Handle} and runs the garbage
   *     collector, just before the main script ends
   * @param registration when handlers are registered
   */
  public record Style(
      Thrown thrown, boolean sharesBodies, boolean collectsGarbage, Registration registration) {
    /** The default options. */
    public static final Style PLAIN =
        new Style(Thrown.PLAIN, false, false, Registration.AT_THE_START);
  }

  /** When the handlers for errors and rejections are registered. */
  public enum Registration {
    AT_THE_START,
    /** At the end of the first callback that throws or rejects. */
    LATE,
    /**
     * Each handler is registered twice at the start, and again each time that it runs. The handlers
     * for 'beforeExit' and 'exit' are registered in the same way.
     */
    AGAIN
  }

  private final Scenario scenario;
  private final EventLoop loop;
  private final LoopClock clock;
  private final Listener listener;
  private final PackedEvents.Builder events;
  private final int[] runs;
  private final @Nullable Handle[] handles;
  private final Style style;
  private final @Nullable SharedBodies shared;
  private volatile @Nullable Thread mainThread;
  private volatile boolean stopped;
  private volatile boolean hasHandlers;

  /** Whether the handler that is about to begin got a different object from the one thrown. */
  private volatile boolean gotOtherObject;

  /**
   * The stack overflow that happened in a callback, if any. The catch block assigns this field
   * directly, because the stack may be too full for a method call.
   */
  public volatile @Nullable StackOverflowError overflow;

  /**
   * The {@code Runnable} for one callback. It is a class and not a lambda, because a lambda that
   * captures values is slow to create until the JIT has compiled the code.
   */
  private final class Body implements Runnable {
    private final int id;

    Body(int id) {
      this.id = id;
    }

    @Override
    public void run() {
      Player.this.run(id);
    }
  }

  /** Prepares a run; {@link #play} starts it. */
  public Player(Scenario scenario, Style style, EventLoop loop, Listener listener) {
    this.scenario = scenario;
    this.loop = loop;
    this.clock = returned("clock", loop.clock());
    this.listener = listener;
    this.events = new PackedEvents.Builder(scenario.size());
    this.runs = new int[scenario.size()];
    this.handles = new Handle[scenario.size()];
    this.style = style;
    this.shared = style.sharesBodies() ? new SharedBodies(scenario, this::run) : null;
  }

  /**
   * Runs the loop. Returns when the loop's {@code run} method returns, or when that method throws
   * an error that the scenario threw on purpose.
   */
  public void play() {
    try {
      loop.run(() -> run(0));
    } catch (Throwable error) {
      if (scenarioErrorIn(error) == null) {
        throw error;
      }
    }
  }

  /** What has happened so far. */
  public synchronized List<Event> events() {
    return events.build();
  }

  public synchronized int eventCount() {
    return events.size();
  }

  /** Makes the running callback leave out the rest of its steps. */
  public void stop() {
    stopped = true;
  }

  /**
   * Cancels every timer, so that the loop can end after the kit has stopped the run early. Call
   * this method from a callback.
   */
  public void cancelTimers() {
    for (int id = 0; id < handles.length; id++) {
      Handle handle = handles[id];
      if (handle != null && scenario.kind(id).isTimer()) {
        handle.cancel();
      }
    }
  }

  private void run(int id) {
    Throwable error = null;
    try {
      error = overflow == null ? runSteps(id) : null;
    } catch (StackOverflowError full) {
      overflow = full;
    }
    if (error != null) {
      Thrown.<RuntimeException>raise(error);
    }
  }

  /** Performs the callback's steps. Returns the error that the callback must throw, or null. */
  private @Nullable Throwable runSteps(int id) {
    int run;
    synchronized (this) {
      if (mainThread == null) {
        mainThread = Thread.currentThread();
      }
      run = runs[id]++;
      if (!listener.begins(id, run)) {
        return null;
      }
      note(howItBegins(), id);
      gotOtherObject = false;
    }
    Throwable toThrow = null;
    try {
      if (!hasHandlers && style.registration() != Registration.LATE) {
        installHandlers();
      }
      List<Step> steps = scenario.callback(id).steps(run);
      for (int index = 0; index < steps.size() && !stopped; index++) {
        Step step = steps.get(index);
        listener.reaches(index, step);
        perform(id, step);
        if (step.op() == Step.Op.SCHEDULE && scenario.kind(step.value()) == Kind.ERROR) {
          toThrow = style.thrown().forHandler(step.value());
        }
      }
      if (!hasHandlers && steps.stream().anyMatch(this::needsAHandler)) {
        installHandlers();
      }
    } catch (StackOverflowError full) {
      throw full;
    } catch (Throwable error) {
      if (scenarioErrorIn(error) == null) {
        listener.fails(error);
        return null;
      }
      // The error came from a callback that the loop ran inline, inside this one.
      toThrow = error;
    }
    if (style.collectsGarbage() && id == 0) {
      Arrays.fill(handles, null);
      System.gc();
    }
    note(Event.Type.END, id);
    listener.ends(id);
    return toThrow;
  }

  private Event.Type howItBegins() {
    if (!Thread.currentThread().equals(mainThread)) {
      return Event.Type.BEGIN_ELSEWHERE;
    }
    return gotOtherObject ? Event.Type.BEGIN_WITH_OTHER_OBJECT : Event.Type.BEGIN;
  }

  private void register(Consumer<Consumer<Throwable>> method, Consumer<Throwable> handler) {
    if (style.registration() == Registration.AGAIN) {
      RepeatedHandler.register(method, handler);
    } else {
      method.accept(handler);
    }
  }

  private void registerForTheEnd(Consumer<Runnable> method, Runnable handler) {
    if (style.registration() == Registration.AGAIN) {
      RepeatedHandler.registerRunnable(method, handler);
    } else {
      method.accept(handler);
    }
  }

  private boolean needsAHandler(Step step) {
    return step.op() == Step.Op.SCHEDULE
        && (scenario.kind(step.value()) == Kind.ERROR
            || scenario.kind(step.value()) == Kind.REJECTION);
  }

  private void installHandlers() {
    hasHandlers = true;
    if (scenario.handlesErrors()) {
      register(loop::onError, this::handle);
    }
    if (scenario.handlesRejections()) {
      register(loop::onUnhandledRejection, this::handle);
    }
    if (scenario.hearsOfLateHandling()) {
      register(
          loop::onRejectionHandled,
          reason -> {
            ScenarioError own = scenarioErrorIn(reason);
            if (own == null || scenario.callback(own.handler).runs().size() > 1) {
              handle(reason);
            }
          });
    }
  }

  private void handle(Throwable error) {
    if (stopped) {
      // This run is over, so ignore the error. A faulty loop may keep this handler, and pass it the
      // errors of a later run.
      return;
    }
    ScenarioError own = scenarioErrorIn(error);
    if (own == null) {
      listener.fails(error);
      return;
    }
    gotOtherObject = own.thrown != error;
    if (shared != null) {
      shared.handle(own.handler);
    } else {
      run(own.handler);
    }
  }

  /** Whether an error is one that a scenario has thrown on purpose, or wraps one. */
  public static boolean isThrownOnPurpose(Throwable error) {
    return scenarioErrorIn(error) != null;
  }

  /**
   * Finds the error that a scenario threw on purpose in a chain of causes, or returns null. The
   * loop may have wrapped that error in another exception.
   */
  private static @Nullable ScenarioError scenarioErrorIn(Throwable error) {
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (cause instanceof ScenarioError own) {
        return own;
      }
    }
    return null;
  }

  private void perform(int id, Step step) {
    int target = step.value();
    switch (step.op()) {
      case LOG, WRITE -> {}
      case BLOCK -> clock.block(Duration.ofMillis(step.value()));
      case SCHEDULE -> call(Event.Type.SCHEDULE, target, Player::schedule);
      case CANCEL -> change(Event.Type.CANCEL, target, Player::cancel);
      case REFRESH ->
          change(Event.Type.REFRESH, target, (player, one) -> player.handleOf(one).refresh());
      case REF -> change(Event.Type.REF, target, (player, one) -> player.handleOf(one).ref());
      case UNREF -> change(Event.Type.UNREF, target, (player, one) -> player.handleOf(one).unref());
      case EXIT -> call(Event.Type.EXIT, id, (player, one) -> player.loop.exit());
    }
  }

  private Handle handleOf(int id) {
    return requireNonNull(handles[id]);
  }

  private void cancel(int id) {
    if (shared != null) {
      shared.cancelled(id);
    }
    handleOf(id).cancel();
  }

  /**
   * Cancels, refreshes, refs or unrefs a callback. Does nothing if the callback has not been
   * scheduled yet.
   */
  private void change(Event.Type type, int target, ObjIntConsumer<Player> change) {
    if (handles[target] != null) {
      call(type, target, change);
    }
  }

  /**
   * Makes a call to the loop, and records it. The event is recorded first, so that it comes before
   * any callback that the call runs inline. The lambda {@code call} gets the player as an argument,
   * so that it need not capture anything. A capturing lambda would be allocated anew for each of
   * millions of steps.
   */
  private void call(Event.Type type, int target, ObjIntConsumer<Player> call) {
    int index = note(type, target);
    call.accept(this, target);
    synchronized (this) {
      events.end(index, clock.nanoTime());
    }
  }

  private synchronized int note(Event.Type type, int callback) {
    long now = clock.nanoTime();
    return events.add(type, callback, now, now);
  }

  private void schedule(int id) {
    Callback callback = scenario.callback(id);
    Runnable body = shared == null ? new Body(id) : shared.scheduled(id);
    switch (callback.kind()) {
      case TIMEOUT ->
          handles[id] = returned("setTimeout", loop.setTimeout(body, delayOf(callback)));
      case INTERVAL ->
          handles[id] = returned("setInterval", loop.setInterval(body, delayOf(callback)));
      case IMMEDIATE -> handles[id] = returned("setImmediate", loop.setImmediate(body));
      case TICK -> loop.nextTick(body);
      case MICROTASK, REACTION, AWAIT -> loop.queueMicrotask(body);
      case READY -> returned("startIo", loop.startIo(body)).run();
      case IO, SOCKET -> listener.startBackgroundIo(callback.kind(), id, body);
      case PENDING -> loop.queuePending(body);
      case CLOSE -> loop.queueClose(body);
      case REJECTION ->
          handles[id] =
              returned(
                  "reject",
                  loop.reject(
                      shared == null ? style.thrown().forHandler(id) : shared.reasonOf(id)));
      case BEFORE_EXIT -> registerForTheEnd(loop::onBeforeExit, body);
      case EXIT -> registerForTheEnd(loop::onExit, body);
      case MAIN, ERROR -> {}
    }
  }

  private static Duration delayOf(Callback timer) {
    return Duration.ofMillis((long) timer.delayMs())
        .plusNanos(Math.round(timer.delayMs() % 1 * 1e6));
  }
}
