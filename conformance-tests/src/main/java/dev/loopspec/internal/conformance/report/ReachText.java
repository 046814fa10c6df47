package dev.loopspec.internal.conformance.report;

import dev.loopspec.internal.conformance.plan.axes.Reach;
import dev.loopspec.scenario.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Describes the largest sizes and delays at which a loop passed the stress tests, for the summary
 * of a check.
 */
public final class ReachText {
  private static final int DAY_MS = 86_400_000;

  private ReachText() {}

  /**
   * Returns one line each for queue sizes, chain lengths, timer delays and I/O from other threads.
   * A line is omitted if there is nothing to report.
   */
  public static List<String> of(Reach reach) {
    return Stream.of(
            sizes(reach.queues(), "at once in each queue"),
            sizes(reach.chains(), "in each chain"),
            Stream.of(
                    delay(reach.notEarlyMs(), "no timer fired early, with delays"),
                    delay(reach.notLateMs(), "no timer fired late, with delays"))
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining("; ")),
            reach.handOvers() == 0
                ? ""
                : number(reach.handOvers()) + " I/O completions from other threads")
        .filter(text -> !text.isEmpty())
        .toList();
  }

  /**
   * Describes the sizes, as in "at least 500 callbacks in each chain (tick: 9,000)". The first
   * number is the smallest size, so it is true of every kind of callback. The kinds that reached
   * more follow in brackets.
   */
  private static String sizes(Map<Kind, Integer> sizes, String where) {
    int least = sizes.values().stream().min(Integer::compare).orElse(0);
    String more =
        sizes.entrySet().stream()
            .filter(size -> size.getValue() > least)
            .map(size -> size.getKey().noun() + ": " + number(size.getValue()))
            .collect(Collectors.joining("; "));
    if (more.isEmpty()) {
      return least == 0 ? "" : number(least) + " callbacks " + where;
    }
    return "at least " + number(least) + " callbacks " + where + " (" + more + ")";
  }

  private static String delay(int ms, String what) {
    return ms == 0
        ? ""
        : what + " up to " + (ms < DAY_MS ? number(ms) + " ms" : ms / DAY_MS + " days");
  }

  private static String number(int count) {
    return String.format(Locale.ROOT, "%,d", count);
  }
}
