package dev.loopspec.spi;

import dev.loopspec.api.PublicApi;
import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;

/**
 * An event loop under test. Override the methods for the features that your loop has, and list
 * those features in {@link #capabilities}.
 *
 * <p>The kit creates a new loop for every test program, and runs many loops at the same time. It
 * schedules work and installs handlers only from inside callbacks, so those calls are made on the
 * loop's own thread. No method may return null.
 *
 * <p>Loops are independent. A loop must not be affected by another loop that runs at the same time,
 * or by a loop that ran earlier on the same thread. In particular, work that was still queued when
 * a loop ended must never run.
 *
 * <p>A callback may return with its thread's interrupt flag set, as is usual after catching an
 * {@link InterruptedException}. The flag is not a request to stop. The loop must go on, must still
 * be able to sleep, and may clear the flag. The kit itself interrupts a thread only when the run is
 * over and it is closing the loop.
 *
 * <p>Each method that registers a handler may be called more than once, even from inside a handler.
 * The loop may then call all the handlers in the order of their registration, as Node does, or only
 * the newest handler. It must not ignore the newest handler. A handler that is registered while an
 * event is being handled gets later events, but not the current event. A handler gets the same
 * object that was thrown or rejected with, and not a wrapper around it.
 */
@PublicApi
public interface EventLoop extends AutoCloseable {
  /** The features that this loop has. Every instance must return the same set. */
  Set<Capability> capabilities();

  /**
   * Runs {@code main} as the loop's first callback, and then runs the loop.
   *
   * <p>If the loop has {@link Capability#ENDS_WHEN_IDLE}, this method returns when the loop has
   * ended, or throws the error that ended the loop. Without that capability, this method may either
   * return at once or block until {@link #close} is called.
   */
  void run(Runnable main);

  /**
   * Node's {@code setTimeout}. The delay is passed as the program gave it. It may be zero or
   * negative, but its length in milliseconds always fits into a {@code long}.
   */
  default Handle setTimeout(Runnable callback, Duration delay) {
    throw new UnsupportedOperationException("setTimeout");
  }

  /** Node's {@code setInterval}. */
  default Handle setInterval(Runnable callback, Duration delay) {
    throw new UnsupportedOperationException("setInterval");
  }

  /** Node's {@code setImmediate}. */
  default Handle setImmediate(Runnable callback) {
    throw new UnsupportedOperationException("setImmediate");
  }

  /** Node's {@code process.nextTick}. */
  default void nextTick(Runnable callback) {
    throw new UnsupportedOperationException("nextTick");
  }

  /** JavaScript's {@code queueMicrotask}. */
  default void queueMicrotask(Runnable callback) {
    throw new UnsupportedOperationException("queueMicrotask");
  }

  /**
   * Starts I/O that keeps the loop alive until its callback has run in the poll phase.
   *
   * @return an action that completes the I/O. The kit runs the action once, on any thread, and
   *     perhaps after the loop has ended. The action must not throw, and must not wait for a
   *     running callback to return.
   */
  default Runnable startIo(Runnable callback) {
    throw new UnsupportedOperationException("startIo");
  }

  /**
   * Starts some short I/O of the loop's choosing that completes by itself, like Node's {@code
   * fs.stat}.
   */
  default void startBackgroundIo(Runnable callback) {
    throw new UnsupportedOperationException("startBackgroundIo");
  }

  /** Queues a callback for the pending phase, as Node does when a connect fails immediately. */
  default void queuePending(Runnable callback) {
    throw new UnsupportedOperationException("queuePending");
  }

  /** Queues a callback for the close phase, as closing a socket does. */
  default void queueClose(Runnable callback) {
    throw new UnsupportedOperationException("queueClose");
  }

  /** Registers a handler for what callbacks throw: Node's {@code 'uncaughtException'}. */
  default void onError(Consumer<Throwable> handler) {
    throw new UnsupportedOperationException("onError");
  }

  /**
   * Makes a rejected promise that nothing handles: {@code Promise.reject(reason)}.
   *
   * @return a handle whose {@code cancel} attaches a handler to the promise
   */
  default Handle reject(Throwable reason) {
    throw new UnsupportedOperationException("reject");
  }

  /** Registers a handler for Node's {@code 'unhandledRejection'}. */
  default void onUnhandledRejection(Consumer<Throwable> handler) {
    throw new UnsupportedOperationException("onUnhandledRejection");
  }

  /**
   * Registers a handler for Node's {@code 'rejectionHandled'}, which gets the rejection's reason.
   */
  default void onRejectionHandled(Consumer<Throwable> handler) {
    throw new UnsupportedOperationException("onRejectionHandled");
  }

  /** Registers a handler for Node's {@code 'beforeExit'}. */
  default void onBeforeExit(Runnable handler) {
    throw new UnsupportedOperationException("onBeforeExit");
  }

  /** Registers a handler for Node's {@code 'exit'}. */
  default void onExit(Runnable handler) {
    throw new UnsupportedOperationException("onExit");
  }

  /** Ends the loop once the running callback returns: Node's {@code process.exit}. */
  default void exit() {
    throw new UnsupportedOperationException("exit");
  }

  /** The clock that this loop's timers follow. */
  default LoopClock clock() {
    return LoopClock.SYSTEM;
  }

  /**
   * Stops the loop and frees what it holds. This method is called from a different thread than the
   * loop's, and may be called at any time: before {@link #run}, while a callback is running, while
   * the loop waits, after the loop has ended, or a second time.
   *
   * <p>This method may wait for the running callback to return. It must not throw, must not run any
   * callback on the caller's thread, and must not make {@link #run} throw. Work that is still
   * queued may be dropped, or may still run on the loop's thread.
   */
  @Override
  default void close() {}
}
