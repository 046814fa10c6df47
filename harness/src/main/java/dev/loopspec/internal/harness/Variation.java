package dev.loopspec.internal.harness;

import dev.loopspec.internal.spec.play.Thrown;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import java.time.Duration;

/**
 * A special circumstance under which a scenario (a test program) is run, such as another thread
 * closing the loop. The scenario itself does not describe the circumstance.
 */
public sealed interface Variation {
  /** The variations that need no further values. */
  enum Simple implements Variation {
    NONE,
    /** Several callbacks of the same kind are passed to the loop as the same object. */
    SHARES_BODIES,
    /**
     * The kit drops its handles of scheduled work and runs the garbage collector, just before the
     * main script ends.
     */
    COLLECTS_GARBAGE,
    /**
     * Each handler is registered twice, and again whenever it runs. Only the newest registration
     * records anything.
     */
    REGISTERS_AGAIN,
    /** Handlers are registered only at the end of the first callback that throws or rejects. */
    REGISTERS_LATE,
    /** A callback that starts I/O blocks until another thread has completed that I/O. */
    AWAITS_COMPLETION,
    /** I/O is slow, and is completed even if the loop has ended by then. */
    COMPLETES_LATE,
    /** Before the run, an extra loop is created and never run. Another thread closes that loop. */
    CLOSED_UNUSED,
    /** Another thread calls {@code close} while the loop waits. */
    CLOSED_WHILE_ASLEEP,
    /** Another thread calls {@code close} once the loop has ended. */
    CLOSED_AFTER_THE_END,
    /**
     * A second loop goes to sleep before the tested loop starts. The tested loop's I/O completes
     * only when both loops are asleep.
     */
    BESIDE_A_SLEEPING_LOOP,
    /** Each callback returns with its thread's interrupt flag set. */
    LEAVES_INTERRUPT_FLAG,
    /** I/O is completed from a callback of a second loop. */
    COMPLETES_ON_ANOTHER_LOOP,
    /** The measurement of idle CPU time also counts every thread that the loop has started. */
    COUNTS_OTHER_THREADS,
    /**
     * A runtime may run the scenario in a process that has already run other scenarios. That is
     * faster, but the earlier scenarios can affect the run.
     */
    REUSES_PROCESS
  }

  /**
   * The callbacks that throw in the scenario use the kind of exception that {@code thrown} names.
   */
  record Throws(Thrown thrown) implements Variation {}

  /** Another thread calls {@code close} while the first callback of this kind is running. */
  record ClosedDuring(Kind kind) implements Variation {}

  /** Before this run, another loop runs the given scenario on the same thread. */
  record AfterLoop(Scenario earlier) implements Variation {}

  /** After this run's loop has ended, another loop runs the given scenario on the same thread. */
  record BeforeLoop(Scenario later) implements Variation {}

  /**
   * Several threads complete the I/O, at the moments that are likeliest to expose a race.
   *
   * @param threads the number of threads
   * @param meanwhile what the loop's thread does after it has handed the I/O to those threads
   * @param ioTime how long each I/O operation takes
   * @param seed the seed for the random timing of the completions
   */
  record CompletedByThreads(int threads, Meanwhile meanwhile, Duration ioTime, long seed)
      implements Variation {}

  /** What the loop's thread does once it has handed I/O to other threads. */
  enum Meanwhile {
    GOES_ON,
    /**
     * The loop's thread blocks until the I/O has been completed, so that the loop finds several
     * completions at once. It blocks for at most 200 ms.
     */
    STANDS_STILL,
    EITHER,
    /**
     * The loop's thread goes on. The completions are spread out in time, so that the loop polls
     * between them.
     */
    KEEPS_UP
  }
}
