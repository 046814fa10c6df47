package dev.loopspec.scenario;

import dev.loopspec.api.PublicApi;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * One callback of a {@link Scenario}, which is a test program in the form of data.
 *
 * @param kind how the callback is scheduled
 * @param delayMs for a timer, the delay as the program gave it; 0 for any other callback
 * @param runs one list of steps for each time that the callback runs: the first time, the second
 *     time, and so on. If a loop runs the callback more often than that, the extra runs do nothing,
 *     because their steps are not known.
 */
@PublicApi
public record Callback(Kind kind, double delayMs, List<List<Step>> runs) {
  /** Makes an immutable copy of {@code runs}. */
  public Callback {
    // Handle a single run without a stream. Most callbacks have only one, and a scenario may have
    // 100,000 callbacks.
    runs =
        runs.size() == 1
            ? List.of(List.copyOf(runs.get(0)))
            : runs.stream().map(List::copyOf).toList();
  }

  /** A callback that has no delay and runs once. */
  public static Callback of(Kind kind, Step... steps) {
    return new Callback(kind, 0, List.of(List.of(steps)));
  }

  /** The steps of the given run, counted from 0. */
  public List<Step> steps(int run) {
    return run < runs.size() ? runs.get(run) : List.of();
  }

  /** Returns a copy of this callback in which {@code change} has replaced the steps of each run. */
  public Callback mapRuns(UnaryOperator<List<Step>> change) {
    return new Callback(kind, delayMs, runs.stream().map(change).toList());
  }
}
