package dev.loopspec.internal.reference.world;

import dev.loopspec.rules.Phase;
import dev.loopspec.scenario.Kind;
import dev.loopspec.spi.LoopClock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The reference loop's one seam: its clock, its waiting, which I/O is complete, and each MAY.
 *
 * <p>A <em>moment</em> is a clock reading, in whole milliseconds, plus a delay. The loop compares
 * moments only through {@link #isBefore}, so a world is free to leave their values open.
 */
public interface World {
  /** For {@link #poll}: do not wait. */
  long NO_WAIT = Long.MIN_VALUE;

  /** For {@link #poll}: wait for I/O however long it takes. */
  long FOR_EVER = Long.MAX_VALUE;

  /** The points at which Node's versions, or its runs, differ. */
  enum Choice {
    /** A timers pass follows another at once. */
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

  /** Waits until a moment or for I/O, then hands over the callback of each complete I/O. */
  void poll(long until, Consumer<Runnable> run);

  /** Decides a MAY, given what Node 24 does in this place. */
  boolean may(Choice choice, boolean onNode24);

  /** Hears that the loop begins a phase. */
  void enter(Phase phase);

  /**
   * Hears how to list the moments that the loop still holds, in an order fixed by its state, and
   * whether its timers keep it alive.
   */
  default void attach(Supplier<long[]> moments, BooleanSupplier timersHoldLoop) {}

  /** What the loop is to queue for a callback of the program's. */
  default Runnable queued(Kind kind, Runnable callback) {
    return callback;
  }

  /** Hears how to run code in such a way that the loop treats it as another thread's. */
  default void attachThread(Consumer<Runnable> offTheLoop) {}

  /** Hears that a timer or an immediate no longer keeps the loop alive. */
  default void unrefs() {}

  /** Runs a blocking call, and then its callback in poll. */
  default void startWork(BlockingCall work) {
    throw new UnsupportedOperationException("this loop has no workers");
  }

  /** Queues a task for poll. Called from any thread. */
  default void post(Runnable task) {
    throw new UnsupportedOperationException("this loop has no executor");
  }

  /** Refuses further posts from now on, unless one has just come; says whether it does. */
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
