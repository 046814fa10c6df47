package dev.loopspec.explore;

import dev.loopspec.internal.reference.search.Frontier;
import dev.loopspec.internal.reference.world.Branch;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/**
 * The strategy of the systematic search. At each choice it takes the default option, and saves
 * every other option as a branch to run later.
 *
 * @param orders takes the branches with another order
 * @param times takes the branches in which the clock shows another time
 */
record Branching(Frontier<Branch> orders, Frontier<Branch> times) implements Strategy {
  /** If the clock can be late by at most this much, every millisecond in that range is tried. */
  private static final int SHORT_RANGE_MS = 8;

  /**
   * The delays that are tried in a longer range, from a millisecond to a day. The end of the range
   * is tried too.
   */
  private static final int[] LATENESSES_MS = {
    1, 10, 100, 1000, 10_000, 60_000, 600_000, 3_600_000, 86_400_000
  };

  private static final int MOST_LATE_READINGS = 2;

  @Override
  public int pick(List<Step> steps, Choices run) {
    for (int option = 1; option < steps.size(); option++) {
      if (steps.get(0).isRoutine() || steps.get(option).isRoutine()) {
        run.omissions.add(Omission.PERIODIC);
      } else {
        orders.offer(run.fork(option));
      }
    }
    return 0;
  }

  @Override
  public boolean departs(BooleanSupplier isPossible, Choices run) {
    if (isPossible.getAsBoolean()) {
      orders.offer(run.fork(1));
    }
    return false;
  }

  @Override
  public int lateness(IntSupplier range, Choices run) {
    if (run.isInRoutineStep()) {
      run.omissions.add(Omission.PERIODIC);
      return 0;
    }
    int most = range.getAsInt();
    IntStream options = IntStream.rangeClosed(1, most);
    if (most > SHORT_RANGE_MS) {
      run.omissions.add(Omission.CLOCK);
      options =
          run.lateReadings() < MOST_LATE_READINGS
              ? IntStream.concat(
                  Arrays.stream(LATENESSES_MS).filter(ms -> ms < most), IntStream.of(most))
              : IntStream.empty();
    }
    options.forEach(ms -> times.offer(run.fork(ms)));
    return 0;
  }
}
