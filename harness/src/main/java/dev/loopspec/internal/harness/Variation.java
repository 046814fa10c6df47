package dev.loopspec.internal.harness;

import dev.loopspec.internal.spec.play.Thrown;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import java.time.Duration;

/** A condition under which a scenario is played, and that the scenario itself does not describe. */
public sealed interface Variation {
  /** The variations that need no further values. */
  enum Simple implements Variation {
    NONE,
    /** Callbacks that do the same thing are scheduled as the same object. */
    SHARES_BODIES,
    /** No handle is kept, and the garbage collector runs before the main script ends. */
    COLLECTS_GARBAGE,
    /**
     * Each handler is registered twice, and again whenever it runs. Only the newest registration
     * records anything.
     */
    REGISTERS_AGAIN,
    /** Handlers are registered only at the end of the first callback that throws or rejects. */
    REGISTERS_LATE,
    /** A callback that starts I/O waits until another thread has completed it. */
    AWAITS_COMPLETION,
    /** I/O is slow, and is completed even if the loop has ended by then. */
    COMPLETES_LATE,
    /** Another thread first calls {@code close} on a loop that is never run. */
    CLOSED_UNUSED,
    /** Another thread calls {@code close} while the loop waits. */
    CLOSED_WHILE_ASLEEP,
    /** Another thread calls {@code close} once the loop has ended. */
    CLOSED_AFTER_THE_END,
    /**
     * A second loop goes to sleep before this one starts. This loop's I/O completes only once both
     * are asleep.
     */
    BESIDE_A_SLEEPING_LOOP,
    /** Each callback returns with its thread's interrupt flag set. */
    LEAVES_INTERRUPT_FLAG,
    /** I/O is completed from a callback of a second loop. */
    COMPLETES_ON_ANOTHER_LOOP,
    /** The idle CPU time includes that of every thread that the loop has started. */
    COUNTS_OTHER_THREADS,
    /**
     * A runtime may play the scenario in a process that has played others. That is faster, but
     * earlier scenarios can affect the run.
     */
    REUSES_PROCESS
  }

  /** Callbacks throw an error of this class. */
  record Throws(Thrown thrown) implements Variation {}

  /** Another thread calls {@code close} while the first callback of this kind is running. */
  record ClosedDuring(Kind kind) implements Variation {}

  /** Another loop has played the given scenario on the same thread, before this run. */
  record AfterLoop(Scenario earlier) implements Variation {}

  /** Another loop plays the given scenario on the same thread, once this run's loop has ended. */
  record BeforeLoop(Scenario later) implements Variation {}

  /**
   * Several threads complete the I/O, at the moments that are likeliest to expose a race.
   *
   * @param threads how many
   * @param meanwhile what the loop's thread does once it has handed I/O to them
   * @param ioTime how long each piece of I/O takes
   * @param seed the seed of the moments
   */
  record CompletedByThreads(int threads, Meanwhile meanwhile, Duration ioTime, long seed)
      implements Variation {}

  /** What the loop's thread does once it has handed I/O to other threads. */
  enum Meanwhile {
    GOES_ON,
    /** It blocks briefly, so that several completions arrive at the same time. */
    STANDS_STILL,
    EITHER,
    /** It goes on, and the I/O is completed so slowly that the loop polls again and again. */
    KEEPS_UP
  }
}
