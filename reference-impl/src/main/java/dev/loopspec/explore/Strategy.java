package dev.loopspec.explore;

import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;

/**
 * Makes choices in a run of a program, such as which task runs next. A run may begin by repeating
 * the choices of an earlier run, and the strategy makes all the choices after those. Option 0 is
 * always the default.
 */
interface Strategy {
  /** Always takes the default option. */
  Strategy USUAL = new Strategy() {};

  /** Chooses the step that happens next, and returns its index. */
  default int pick(List<Step> steps, Choices run) {
    return 0;
  }

  /**
   * Whether to take the alternative instead of the default. {@code isPossible} says whether the
   * alternative can happen in this run.
   */
  default boolean departs(BooleanSupplier isPossible, Choices run) {
    return false;
  }

  /**
   * Chooses the time that the program reads from the clock. Returns the number of milliseconds
   * after the earliest possible time, from 0 to {@code most}.
   */
  default int lateness(IntSupplier most, Choices run) {
    return 0;
  }
}
