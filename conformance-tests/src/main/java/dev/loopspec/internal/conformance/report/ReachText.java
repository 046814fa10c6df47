package dev.loopspec.internal.conformance.report;

import dev.loopspec.internal.conformance.plan.axes.Reach;
import dev.loopspec.scenario.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How far a check went, in words. */
public final class ReachText {
  private static final int DAY_MS = 86_400_000;

  private ReachText() {}

  /** One line for each axis along which it went at all. */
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

  /** Leads with the size that all kinds have reached, so that the first number is true of each. */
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
