package dev.loopspec.explore;

import dev.loopspec.api.PublicApi;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of running a program under many schedules. A schedule is one order of the program's
 * tasks and callbacks, with its timing.
 *
 * @param results maps each distinct result to a text for {@link Explorer#replay}, which repeats the
 *     simplest schedule that was found to give that result
 * @param exhaustive whether every schedule was run, within the limit set by {@link Explorer#pause}
 * @param schedules how many schedules were run systematically, the simplest first
 * @param sampled how many schedules were then run at random, because there were too many to run
 *     them all
 * @param reasons a sentence for each reason why the search was not exhaustive
 */
@PublicApi
public record Exploration<T extends @Nullable Object>(
    Map<T, String> results, boolean exhaustive, int schedules, int sampled, List<String> reasons) {
  /** A sentence or two on how many schedules were run, and why any were left out. */
  public String summary() {
    if (exhaustive) {
      return schedules == 1
          ? "The program has only one schedule, which was run."
          : String.format(Locale.ROOT, "All %,d schedules were run.", schedules);
    }
    return String.format(
        Locale.ROOT,
        "Not every schedule was run. The explorer ran the %,d simplest, and then %,d random ones. %s",
        schedules,
        sampled,
        String.join(" ", reasons));
  }
}
