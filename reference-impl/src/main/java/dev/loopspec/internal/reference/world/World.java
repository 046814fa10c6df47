package dev.loopspec.internal.reference.world;

import dev.loopspec.rules.Phase;
import dev.loopspec.scenario.Kind;
import dev.loopspec.spi.LoopClock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The environment of the reference loop. It supplies the clock, does the waiting, and says which
 * I/O is complete. It also decides what the loop does wherever the spec allows two behaviours. A
 * world can be real, or simulated for a search.
 *
 * <p>A <em>moment</em> is a clock reading, in whole milliseconds, plus a delay. The loop compares
 * moments only through {@link #isBefore}, so a world does not have to give them definite values.
 */
public interface World {
  /** For {@link #poll}: do not wait. */
  long NO_WAIT = Long.MIN_VALUE;

  /** For {@link #poll}: wait for I/O however long it takes. */
  long FOR_EVER = Long.MAX_VALUE;

  /**
   * The optional behaviours in which Node's versions, or two runs of one version, differ. The
   * "drain" below is the running of the queued ticks and microtasks after a callback.
   */
  enum Choice {
    /** A second timers phase follows the first at once. */
    EXTRA_PASS,
    /** After a handled error, the drain is postponed until after the next callback. */
    DEFER_DRAIN,
    /** A postponed drain runs between two callbacks, without waiting for the next callback. */
    RESUME_DRAIN,
    /**
     * If the last immediate of a check phase throws, newly queued immediates run in that same
     * phase.
     */
    EXTEND_CHECK,
    /**
     * Unhandled rejections are reported in batches. A rejection is still reported even if it got a
     * handler while an earlier rejection of its batch was being reported.
     */
    REPORT_HANDLED
  }

  /** A call for the worker pool, with the callback that takes its result. */
  interface BlockingCall {
    /** Makes the call, and keeps what it returns or throws. */
    void run();

    /** Gives the result to the callback. */
    void deliver();

    /** The Callable that the program passed in, so that a world can inspect it. */
    Object call();

    /** The callback that the program passed in, so that a world can inspect it. */
    Object callback();
  }

  /** The present moment. */
  long now();

  /** Whether one moment comes strictly before another. */
  boolean isBefore(long moment, long other);

  /** The clock that callbacks see. */
  LoopClock clock();

  /** Starts I/O. Returns a Runnable that any thread can run to complete the I/O. */
  Runnable startIo(Runnable callback);

  /** Whether any I/O keeps the loop alive. */
  boolean hasIo();

  /**
   * Waits until the given moment or until I/O completes. Then passes the callback of each completed
   * I/O to {@code run}.
   */
  void poll(long until, Consumer<Runnable> run);

  /**
   * Decides whether the loop shows an optional behaviour at this point.
   *
   * @param onNode24 whether Node 24 shows the behaviour at this point
   */
  boolean may(Choice choice, boolean onNode24);

  /** Called when the loop begins a phase. */
  void enter(Phase phase);

  /**
   * Gives the world two ways to ask about the loop's timers.
   *
   * @param moments lists the moments that the loop still holds: first its next wake-up time, then
   *     the timers' expiries and deadlines. Two runs in which the loop is in the same state list
   *     them in the same order.
   * @param timersHoldLoop says whether any timer keeps the loop alive
   */
  default void attach(Supplier<long[]> moments, BooleanSupplier timersHoldLoop) {}

  /** Lets the world wrap one of the program's callbacks before the loop queues it. */
  default Runnable queued(Kind kind, Runnable callback) {
    return callback;
  }

  /** Gives the world a way to run code that the loop treats as coming from another thread. */
  default void attachThread(Consumer<Runnable> offTheLoop) {}

  /** Called when the program unrefs a timer or an immediate. */
  default void unrefs() {}

  /** Runs a blocking call, and then its callback in the poll phase. */
  default void startWork(BlockingCall work) {
    throw new UnsupportedOperationException("this loop has no workers");
  }

  /** Queues a task for the poll phase. Called from any thread. */
  default void post(Runnable task) {
    throw new UnsupportedOperationException("this loop has no executor");
  }

  /**
   * Makes every later call to {@link #post} fail, unless a callback has just arrived and still has
   * to run. Returns whether such calls now fail.
   */
  default boolean stopTakingPosts() {
    return true;
  }

  /** Ends any waiting. Called from any thread. */
  void close();

  /** Whether the loop is to end after its current iteration, whatever work is left. */
  default boolean isClosed() {
    return false;
  }

  /** Frees what the world holds. Called on the loop's thread when the loop has ended. */
  default void release() {}
}
