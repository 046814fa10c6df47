package dev.loopspec.explore;

import dev.loopspec.api.PublicApi;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a program has done under its schedules.
 *
 * @param results each distinct result, with the text that replays its simplest schedule
 * @param exhaustive whether every schedule within the pause was run
 * @param schedules how many were run in order, the simplest first
 * @param sampled how many were then sampled at random, because there were too many to run them all
 * @param reasons a sentence for each reason why the search was not exhaustive
 */
@PublicApi
public record Exploration<T extends @Nullable Object>(
    Map<T, String> results, boolean exhaustive, int schedules, int sampled, List<String> reasons) {
  /** A sentence or two on how many schedules were run, and why not more. */
  public String summary() {
    if (exhaustive) {
      return schedules == 1
          ? "The program has only one schedule, which was run."
          : String.format(Locale.ROOT, "All %,d schedules were run.", schedules);
    }
    return String.format(
        Locale.ROOT,
        "Not every schedule was run: only the simplest %,d, and %,d more at random. %s",
        schedules,
        sampled,
        String.join(" ", reasons));
  }
}
