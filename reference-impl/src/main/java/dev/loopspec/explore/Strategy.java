package dev.loopspec.explore;

import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;

/**
 * Makes the choices of a run that its branch does not dictate. Option 0 is always the usual one.
 */
interface Strategy {
  /** Always takes the usual option. */
  Strategy USUAL = new Strategy() {};

  /** The index of the step that happens next. */
  default int pick(List<Step> steps, Choices run) {
    return 0;
  }

  /** Whether to take the unusual one of two ways, which may be impossible. */
  default boolean departs(BooleanSupplier isPossible, Choices run) {
    return false;
  }

  /** How many milliseconds later than it must be the clock is, up to {@code most}. */
  default int lateness(IntSupplier most, Choices run) {
    return 0;
  }
}
