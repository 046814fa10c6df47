package dev.loopspec.scenario;

import dev.loopspec.api.PublicApi;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A callback of a scenario.
 *
 * @param kind how it is scheduled
 * @param delayMs a timer's delay as the program gave it, otherwise 0
 * @param runs its steps the first time that it runs, the second time, and so on. What it would do
 *     in any later run is unknown, and is played as nothing.
 */
@PublicApi
public record Callback(Kind kind, double delayMs, List<List<Step>> runs) {
  /** Copies the runs. */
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

  /** The same callback with each run's steps changed. */
  public Callback mapRuns(UnaryOperator<List<Step>> change) {
    return new Callback(kind, delayMs, runs.stream().map(change).toList());
  }
}
