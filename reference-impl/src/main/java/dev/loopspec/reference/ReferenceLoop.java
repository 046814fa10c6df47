package dev.loopspec.reference;

import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.spi.Handle;
import dev.loopspec.spi.LoopClock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An event loop that runs callbacks in the order that Node 24 does. */
public final class ReferenceLoop implements EventLoop {
  private static final int PENDING_PASSES_AFTER_POLL = 8;

  private final World world;
  private final Drain drain;
  private final Timers timers;
  private final Immediates immediates;
  private final Queue<Runnable> pending = new ArrayDeque<>();
  private final Consumer<Runnable> ioCallback;
  private Deque<Runnable> closing = new ArrayDeque<>();
  private @Nullable Runnable beforeExit;
  private @Nullable Runnable onExit;
  private volatile boolean closed;

  /** A loop on the real clock. */
  public ReferenceLoop() {
    this(new RealWorld());
  }

  /** A loop whose time, I/O and choices come from the given world. */
  public ReferenceLoop(World world) {
    this.world = world;
    this.drain = new Drain(world, this::grantOneMoreTurn);
    this.timers = new Timers(world, drain);
    this.immediates = new Immediates(world, drain);
    this.ioCallback = drain::callAndDrain;
  }

  /**
   * Runs {@code main} and then the loop, on this thread, until nothing keeps it alive.
   *
   * @throws CompletionException around an error that no handler took
   */
  @Override
  public void run(Runnable main) {
    try {
      world.enter(Phase.MAIN);
      drain.call(main);
      drain.run();
      do {
        runUntilIdle();
        announceIdle();
      } while (isAlive());
      world.enter(Phase.EXIT);
      Runnable handler = takeExitHandler();
      if (handler != null && drain.call(handler)) {
        drain.runMicrotasks();
      }
    } catch (Stop stop) {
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
    return !closed && (hasQueuedWork() || timers.keepLoopAlive() || world.hasIo());
  }

  private boolean hasQueuedWork() {
    return immediates.keepLoopAlive() || !pending.isEmpty() || !closing.isEmpty();
  }

  private long pollDeadline() {
    return hasQueuedWork() || !isAlive() ? World.NO_WAIT : timers.wakeAt();
  }

  private void runPending() {
    for (int left = pending.size(); left > 0; left--) {
      drain.callAndDrain(pending.remove());
    }
  }

  private void runClosing() {
    if (!closing.isEmpty()) {
      Deque<Runnable> batch = closing;
      closing = new ArrayDeque<>();
      batch.descendingIterator().forEachRemaining(drain::callAndDrain);
    }
  }

  private void announceIdle() {
    if (beforeExit != null && !closed) {
      world.enter(Phase.BEFORE_EXIT);
      drain.callAndDrain(beforeExit);
    }
  }

  /** An empty immediate keeps the loop alive, and the drain after it ends any that was deferred. */
  private void grantOneMoreTurn() {
    immediates.add(() -> {});
  }

  private @Nullable Runnable takeExitHandler() {
    Runnable handler = onExit;
    onExit = null;
    return handler;
  }

  private void endAbruptly(@Nullable Throwable unhandled) {
    world.enter(Phase.EXIT);
    Runnable handler = takeExitHandler();
    try {
      if (handler != null) {
        drain.call(handler);
      }
    } catch (Stop again) {
      unhandled = unhandled == null ? again.getCause() : unhandled;
    }
    if (unhandled != null) {
      throw new CompletionException("no handler took this error, so it ended the loop", unhandled);
    }
  }

  @Override
  public Set<Capability> capabilities() {
    return EnumSet.complementOf(EnumSet.of(Capability.BACKGROUND_IO));
  }

  @Override
  public Handle setTimeout(Runnable callback, Duration delay) {
    return timers.add(callback, delay, false);
  }

  @Override
  public Handle setInterval(Runnable callback, Duration delay) {
    return timers.add(callback, delay, true);
  }

  @Override
  public Handle setImmediate(Runnable callback) {
    return immediates.add(callback);
  }

  @Override
  public void nextTick(Runnable callback) {
    drain.nextTick(callback);
  }

  @Override
  public void queueMicrotask(Runnable callback) {
    drain.queueMicrotask(callback);
  }

  @Override
  public Runnable startIo(Runnable callback) {
    return world.startIo(callback);
  }

  @Override
  public void queuePending(Runnable callback) {
    pending.add(callback);
  }

  @Override
  public void queueClose(Runnable callback) {
    closing.add(callback);
  }

  @Override
  public void onError(Consumer<Throwable> handler) {
    drain.onError(handler);
  }

  @Override
  public Handle reject(Throwable reason) {
    return drain.reject(reason);
  }

  @Override
  public void onUnhandledRejection(Consumer<Throwable> handler) {
    drain.onUnhandledRejection(handler);
  }

  @Override
  public void onBeforeExit(Runnable handler) {
    beforeExit = handler;
  }

  @Override
  public void onExit(Runnable handler) {
    onExit = handler;
  }

  @Override
  public void exit() {
    drain.stop();
  }

  @Override
  public LoopClock clock() {
    return world.clock();
  }

  @Override
  public void close() {
    closed = true;
    world.close();
  }
}
