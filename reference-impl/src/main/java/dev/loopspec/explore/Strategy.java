package dev.loopspec.explore;

import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;

/**
 * Makes the choices of a run once its branch has none left to dictate. Option 0 is always the
 * default.
 */
interface Strategy {
  /** Always takes the usual option. */
  Strategy USUAL = new Strategy() {};

  /** The index of the step that happens next. */
  default int pick(List<Step> steps, Choices run) {
    return 0;
  }

  /**
   * Whether to take the alternative instead of the default. The alternative may be impossible in
   * this run.
   */
  default boolean departs(BooleanSupplier isPossible, Choices run) {
    return false;
  }

  /**
   * By how many milliseconds the clock is later than its earliest possible time, up to {@code
   * most}.
   */
  default int lateness(IntSupplier most, Choices run) {
    return 0;
  }
}
