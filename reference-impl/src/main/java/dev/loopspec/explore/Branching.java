package dev.loopspec.explore;

import dev.loopspec.internal.reference.search.Frontier;
import dev.loopspec.internal.reference.world.Branch;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/**
 * The strategy that tries a program's choices systematically. At each choice it takes the default
 * option. It queues every other option as a {@link Branch}, which the search will run later.
 *
 * @param orders the queue for branches that change the order of tasks and callbacks
 * @param times the queue for branches that change the time that the program reads from the clock
 */
record Branching(Frontier<Branch> orders, Frontier<Branch> times) implements Strategy {
  /**
   * When the program reads the clock, a range of times is possible. If that range is at most this
   * long, every millisecond in it is tried.
   */
  private static final int SHORT_RANGE_MS = 8;

  /**
   * If the range of possible times is longer, only these offsets from its start are tried, and also
   * its end. They go from a millisecond to a day.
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
