package dev.loopspec.internal.reference.world;

import dev.loopspec.rules.Phase;
import dev.loopspec.scenario.Kind;
import dev.loopspec.spi.LoopClock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Everything outside the reference loop that it depends on: its clock, its waiting, which I/O is
 * complete, and each MAY of the spec.
 *
 * <p>A <em>moment</em> is a clock reading, in whole milliseconds, plus a delay. The loop compares
 * moments only through {@link #isBefore}, so a world does not have to give them definite values.
 */
public interface World {
  /** For {@link #poll}: do not wait. */
  long NO_WAIT = Long.MIN_VALUE;

  /** For {@link #poll}: wait for I/O however long it takes. */
  long FOR_EVER = Long.MAX_VALUE;

  /** The points at which Node's versions, or its runs, differ. */
  enum Choice {
    /** A second timers phase follows the first at once. */
    EXTRA_PASS,
    /** After a handled error the drain waits for the next callback. */
    DEFER_DRAIN,
    /** A deferred drain resumes here, between two callbacks. */
    RESUME_DRAIN,
    /** After the last immediate threw, newly queued ones run in the same phase. */
    EXTEND_CHECK,
    /** A rejection is reported though it was handled after its batch began. */
    REPORT_HANDLED
  }

  /** A call for the worker pool, with the callback that takes its result. */
  interface BlockingCall {
    /** Makes the call, and keeps what it returns or throws. */
    void run();

    /** Gives the result to the callback. */
    void deliver();

    /** The program's own function for the call. */
    Object call();

    /** The program's own function for the callback. */
    Object callback();
  }

  /** The present moment. */
  long now();

  /** Whether one moment comes strictly before another. */
  boolean isBefore(long moment, long other);

  /** The clock that callbacks see. */
  LoopClock clock();

  /** Starts I/O, and returns what completes it from any thread. */
  Runnable startIo(Runnable callback);

  /** Whether any I/O keeps the loop alive. */
  boolean hasIo();

  /**
   * Waits until the given moment or until I/O completes. Then passes the callback of each completed
   * I/O to {@code run}.
   */
  void poll(long until, Consumer<Runnable> run);

  /** Decides one MAY of the spec, given what Node 24 does at this point. */
  boolean may(Choice choice, boolean onNode24);

  /** Called when the loop begins a phase. */
  void enter(Phase phase);

  /**
   * Gives the world two queries about the loop. The first lists the moments that the loop still
   * holds, in an order that depends only on its state. The second says whether its timers keep it
   * alive.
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

  /** Runs a blocking call, and then its callback in poll. */
  default void startWork(BlockingCall work) {
    throw new UnsupportedOperationException("this loop has no workers");
  }

  /** Queues a task for poll. Called from any thread. */
  default void post(Runnable task) {
    throw new UnsupportedOperationException("this loop has no executor");
  }

  /**
   * Refuses all further posts, unless one has just arrived. Returns whether posts are now refused.
   */
  default boolean stopTakingPosts() {
    return true;
  }

  /** Ends any waiting. Called from any thread. */
  void close();

  /** Whether the loop is to end after this turn, whatever work is left. */
  default boolean isClosed() {
    return false;
  }

  /** Frees what the world holds. Called on the loop's thread when the loop has ended. */
  default void release() {}
}
