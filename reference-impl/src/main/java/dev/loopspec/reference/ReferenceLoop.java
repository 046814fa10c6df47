package dev.loopspec.reference;

import static java.util.Objects.requireNonNull;

import dev.loopspec.api.PublicApi;
import dev.loopspec.internal.reference.world.World;
import dev.loopspec.rules.Phase;
import dev.loopspec.scenario.Kind;
import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.spi.Handle;
import dev.loopspec.spi.LoopClock;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An event loop that runs callbacks in the order that Node 24 does.
 *
 * <p>Only {@link #close}, {@link #executor}, {@link #clock}, {@link #withoutWarnings} and {@link
 * #capabilities} may be called from outside the loop's callbacks. All other methods throw {@link
 * IllegalStateException} there.
 */
@PublicApi
public final class ReferenceLoop implements EventLoop {
  private static final int PENDING_PASSES_AFTER_POLL = 8;
  private static final int DEFAULT_WORKERS = 4;

  private final LoopThread thread = new LoopThread();
  private final World world;
  private final Drain drain;
  private final Timers timers;
  private final Immediates immediates;
  private final Queue<Runnable> pending = new ArrayDeque<>();
  private final Consumer<Runnable> ioCallback;
  private Deque<Runnable> closing = new ArrayDeque<>();
  private final Handlers<Runnable> beforeExit;
  private final Handlers<Runnable> onExit;
  private boolean exitHandlersMayRun = true;

  /** A loop on the real clock. */
  public ReferenceLoop() {
    this(new RealWorld(DEFAULT_WORKERS));
  }

  /**
   * A loop that gets its clock and its I/O from the given {@link World}. The world also decides
   * what the loop does wherever the spec allows two behaviours.
   */
  public ReferenceLoop(World world) {
    this.world = world;
    this.drain = new Drain(world, thread, this::grantOneMoreTurn);
    this.timers = new Timers(world, drain, thread);
    this.immediates = new Immediates(world, drain, thread);
    this.ioCallback = drain::callAndDrain;
    this.beforeExit = new Handlers<>(drain::exitCalls);
    this.onExit = new Handlers<>(drain::exitCalls);
    world.attachThread(thread::runOffTheLoop);
  }

  /**
   * A loop on the real clock that runs the given number of blocking calls at a time, instead of the
   * default four.
   */
  public static ReferenceLoop withWorkers(int workers) {
    return new ReferenceLoop(new RealWorld(workers));
  }

  /** A loop whose {@link #clock} jumps ahead to the next timer instead of waiting for it. */
  public static ReferenceLoop onVirtualClock() {
    return onVirtualClock(Duration.ofSeconds(1));
  }

  /**
   * A loop on a virtual clock, like {@link #onVirtualClock()}. Before it advances the clock, it
   * waits for each blocking call, CompletionStage and socket reply, for at most {@code patience} of
   * real time each. If the loop has nothing else left to do and such work still does not finish,
   * {@link #run} throws a {@link LeftWaitingException}.
   */
  public static ReferenceLoop onVirtualClock(Duration patience) {
    return new ReferenceLoop(new VirtualClockWorld(DEFAULT_WORKERS, patience));
  }

  /**
   * Turns off the warning for a delay over 2^31-1 ms, as {@code node --no-warnings} does, and
   * returns this loop. Call it before {@link #run}.
   */
  public ReferenceLoop withoutWarnings() {
    timers.warns = false;
    return this;
  }

  /**
   * Runs {@code main} and then the loop, on this thread, until nothing keeps the loop alive. Then
   * frees the loop's worker threads and channels.
   *
   * @throws CompletionException if an unhandled error ends the loop; that error is the cause
   */
  @Override
  public void run(Runnable main) {
    requireNonNull(main, "main");
    if (world.isClosed()) {
      throw new IllegalStateException("run was called on a closed loop");
    }
    thread.claim();
    try {
      runToTheEnd(main);
    } finally {
      thread.leave();
      world.release();
    }
  }

  private void runToTheEnd(Runnable main) {
    try {
      world.enter(Phase.MAIN);
      drain.call(main);
      drain.run();
      do {
        runUntilIdle();
        announceIdle();
      } while (isAlive() || !(world.isClosed() || world.stopTakingPosts()));
      world.enter(Phase.EXIT);
      if (callExitHandlers()) {
        drain.runWithoutTicks();
      }
    } catch (AbruptEnd stop) {
      exitHandlersMayRun &= stop.runsExitHandler;
      endAbruptly(stop.getCause());
    }
  }

  private void runUntilIdle() {
    if (isAlive()) {
      enter(Phase.TIMERS);
      timers.runDue();
      do {
        turn();
      } while (isAlive());
    }
  }

  private void turn() {
    enter(Phase.PENDING);
    runPending();
    enter(Phase.IDLE_PREPARE);
    long until = pollDeadline();
    enter(Phase.POLL);
    world.poll(until, ioCallback);
    for (int pass = 0; pass < PENDING_PASSES_AFTER_POLL && !pending.isEmpty(); pass++) {
      enter(Phase.PENDING);
      runPending();
    }
    enter(Phase.CHECK);
    immediates.runQueued();
    enter(Phase.CLOSE);
    runClosing();
    enter(Phase.TIMERS);
    timers.runDue();
  }

  private void enter(Phase phase) {
    drain.mayResume(phase == Phase.CHECK);
    world.enter(phase);
  }

  private boolean isAlive() {
    return !world.isClosed() && (hasQueuedWork() || timers.keepLoopAlive() || world.hasIo());
  }

  private boolean hasQueuedWork() {
    return immediates.keepLoopAlive() || !pending.isEmpty() || !closing.isEmpty();
  }

  private long pollDeadline() {
    return hasQueuedWork() || !isAlive() ? World.NO_WAIT : timers.wakeAt();
  }

  private void runPending() {
    int left = pending.size();
    drain.mayResume(false);
    for (; left > 0; left--) {
      drain.callAndDrain(pending.remove());
    }
  }

  private void runClosing() {
    if (!closing.isEmpty()) {
      Deque<Runnable> batch = closing;
      closing = new ArrayDeque<>();
      drain.mayResume(false);
      batch.descendingIterator().forEachRemaining(drain::callAndDrain);
    }
  }

  private void announceIdle() {
    if (!beforeExit.isEmpty() && !world.isClosed()) {
      world.enter(Phase.BEFORE_EXIT);
      drain.callAndDrain(() -> beforeExit.callEach(Runnable::run));
    }
  }

  /**
   * Queues an empty immediate after a handled error, as Node does. That keeps the loop alive for
   * one more iteration. Any ticks and microtasks that the error has postponed run after that
   * immediate at the latest.
   */
  private void grantOneMoreTurn() {
    immediates.add(() -> {});
  }

  /**
   * Calls the exit handlers, unless they have been called before. Returns true if they ran now and
   * none of them threw.
   */
  private boolean callExitHandlers() {
    boolean calls = exitHandlersMayRun && !onExit.isEmpty();
    exitHandlersMayRun = false;
    return calls && drain.call(() -> onExit.callEach(Runnable::run));
  }

  private void endAbruptly(@Nullable Throwable unhandled) {
    world.enter(Phase.EXIT);
    try {
      var unused = callExitHandlers();
    } catch (AbruptEnd again) {
      unhandled = unhandled == null ? again.getCause() : unhandled;
    }
    if (unhandled != null) {
      throw new CompletionException(
          "the loop ended because of an unhandled error; see the cause, or set a handler with onError",
          unhandled);
    }
  }

  @Override
  public Set<Capability> capabilities() {
    return EnumSet.allOf(Capability.class);
  }

  @Override
  public Handle setTimeout(Runnable callback, Duration delay) {
    return timers.add(admit("setTimeout", Kind.TIMEOUT, callback), delay, false);
  }

  @Override
  public Handle setInterval(Runnable callback, Duration delay) {
    return timers.add(admit("setInterval", Kind.INTERVAL, callback), delay, true);
  }

  @Override
  public Handle setImmediate(Runnable callback) {
    return immediates.add(admit("setImmediate", Kind.IMMEDIATE, callback));
  }

  @Override
  public void nextTick(Runnable callback) {
    drain.nextTick(admit("nextTick", Kind.TICK, callback));
  }

  @Override
  public void queueMicrotask(Runnable callback) {
    drain.queueMicrotask(admit("queueMicrotask", Kind.MICROTASK, callback));
  }

  /**
   * Uses an engine's job queue as the microtask queue, so that the engine's promise jobs run after
   * the ticks. Report the engine's unhandled rejections to the loop with {@link #reject}.
   */
  public void useJobQueue(JobQueue jobs) {
    drain.useJobQueue(admit("useJobQueue", jobs));
  }

  @Override
  public Runnable startIo(Runnable callback) {
    return world.startIo(admit("startIo", callback));
  }

  /**
   * Reads the working directory's modification time on the worker pool, much like {@code fs.stat},
   * and then runs the callback.
   */
  @Override
  public void startBackgroundIo(Runnable callback) {
    admit("startBackgroundIo", callback);
    runBlocking(() -> Files.getLastModifiedTime(Path.of(".")), result -> callback.run());
  }

  /** Runs a call on the worker pool, and gives its result to the callback in the poll phase. */
  public <T extends @Nullable Object> void runBlocking(
      Callable<T> call, Consumer<Result<T>> callback) {
    admit("runBlocking", call);
    world.startWork(new Handover<>(callback).ofCall(call));
  }

  /**
   * Keeps the loop alive until the stage completes, and then gives the stage's result to the
   * callback in the poll phase.
   */
  public <T extends @Nullable Object> void whenComplete(
      CompletionStage<T> stage, Consumer<Result<T>> callback) {
    admit("whenComplete", stage);
    Handover<T> handover = new Handover<>(callback);
    Runnable complete = world.startIo(handover::deliver);
    stage.whenComplete(
        (value, error) -> {
          handover.take(value, error);
          complete.run();
        });
  }

  /**
   * An executor through which any thread can hand work to this loop. The tasks run in the poll
   * phase, in the order of their submission. The executor alone does not keep the loop alive, and
   * once the loop has ended it throws {@link java.util.concurrent.RejectedExecutionException}.
   */
  public Executor executor() {
    return task -> world.post(requireNonNull(task, "task"));
  }

  /**
   * Registers a channel with the loop's selector. From then on, close the channel through the
   * returned watch.
   */
  public Watch watch(SelectableChannel channel, Runnable readable, Runnable writable)
      throws IOException {
    admit("watch", channel);
    admit("watch", readable);
    admit("watch", writable);
    Poller poller = realWorld().poller();
    return new Watch(this, poller, poller.register(channel), readable, writable);
  }

  @Override
  public void queuePending(Runnable callback) {
    pending.add(admit("queuePending", Kind.PENDING, callback));
  }

  @Override
  public void queueClose(Runnable callback) {
    closing.add(admit("queueClose", Kind.CLOSE, callback));
  }

  @Override
  public void onError(Consumer<Throwable> handler) {
    drain.onError(admit("onError", handler));
  }

  /** Whether {@link #onError} has set a handler. */
  public boolean hasErrorHandler() {
    thread.check("hasErrorHandler");
    return drain.hasErrorHandler();
  }

  @Override
  public Handle reject(Throwable reason) {
    return drain.reject(admit("reject", reason));
  }

  @Override
  public void onUnhandledRejection(Consumer<Throwable> handler) {
    drain.onUnhandledRejection(admit("onUnhandledRejection", handler));
  }

  @Override
  public void onRejectionHandled(Consumer<Throwable> handler) {
    drain.onRejectionHandled(admit("onRejectionHandled", handler));
  }

  @Override
  public void onBeforeExit(Runnable handler) {
    beforeExit.add(admit("onBeforeExit", Kind.BEFORE_EXIT, handler));
  }

  @Override
  public void onExit(Runnable handler) {
    onExit.add(admit("onExit", Kind.EXIT, handler));
  }

  @Override
  public void exit() {
    thread.check("exit");
    drain.stop();
  }

  @Override
  public LoopClock clock() {
    return world.clock();
  }

  /**
   * Makes {@link #run} return at the end of the loop's current iteration. This method does not wait
   * for the loop to end.
   */
  @Override
  public void close() {
    world.close();
  }

  /**
   * Checks that the caller is on the loop's thread. This method is for classes that are built on
   * this loop, such as sockets and promises.
   *
   * @throws IllegalStateException if the caller is not inside one of the loop's callbacks; the
   *     message names {@code method}
   */
  public void checkThread(String method) {
    thread.check(method);
  }

  private Runnable admit(String method, Kind kind, @Nullable Runnable callback) {
    return world.queued(kind, admit(method, callback));
  }

  private <T> T admit(String method, @Nullable T argument) {
    thread.check(method);
    if (argument == null) {
      throw new NullPointerException(method + " was given null");
    }
    return argument;
  }

  private RealWorld realWorld() {
    if (world instanceof RealWorld real) {
      return real;
    }
    throw new UnsupportedOperationException(
        "the explorer does not support sockets; simulate the remote call with runBlocking");
  }
}
