package dev.loopspec.oracle;

import dev.loopspec.api.PublicApi;
import dev.loopspec.internal.reference.world.Branch;
import dev.loopspec.internal.reference.world.ClockReadings;
import dev.loopspec.scenario.Scenario;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Lists the orders in which Node 20 to 26 may print the output of a scenario, which is a small
 * program in the form of data. It simulates the loop, and does not run Node.
 *
 * <p>Some orders happen only if the loop's thread stalls, for example in garbage collection. Such a
 * stall is called a pause.
 */
@PublicApi
public final class Oracle {
  /** The total pause that {@link #orders(Scenario)} allows for. */
  public static final Duration DEFAULT_PAUSE = Duration.ofMillis(5);

  /**
   * A search stops when it finds more orders than this. Its result is then marked as not
   * exhaustive.
   */
  public static final int MOST_ORDERS = 200;

  private record Found(Branch branch, ClockReadings readings, long pause) {
    Found(Branch branch, Replay replay) {
      this(branch, replay.readings, replay.readings.pause());
    }
  }

  private Oracle() {}

  /** The orders that are possible if the pauses add up to at most {@link #DEFAULT_PAUSE}. */
  public static Orders orders(Scenario scenario) {
    return orders(scenario, DEFAULT_PAUSE);
  }

  /** The orders that are possible if the pauses add up to at most the given time. */
  public static Orders orders(Scenario scenario, Duration pause) {
    return orders(new Search(scenario, pause.toMillis(), null, false));
  }

  static Orders orders(Search search) {
    Map<List<String>, Found> found = new LinkedHashMap<>();
    boolean withinBudget =
        search.run(
            (branch, replay) -> {
              if (replay.outcome == Replay.Outcome.FINISHED) {
                found.merge(
                    replay.text.toString().lines().toList(),
                    new Found(branch, replay),
                    (one, other) -> other.pause < one.pause ? other : one);
              }
              return found.size() <= MOST_ORDERS;
            });
    List<Order> orders =
        found.values().stream()
            .sorted(Comparator.comparingLong(Found::pause))
            .limit(MOST_ORDERS)
            .map(one -> search.tell(one.branch, one.readings))
            .toList();
    return new Orders(
        orders,
        withinBudget && found.size() <= MOST_ORDERS,
        Collections.unmodifiableSet(search.unknownRuns));
  }

  /** Whether Node could print exactly these lines, with no limit on the pause. */
  public static Judgement judge(Scenario scenario, List<String> lines) {
    String wanted = lines.stream().map(line -> line + "\n").collect(Collectors.joining());
    Judgement judgement =
        follow(new Search(scenario, DEFAULT_PAUSE.toMillis(), wanted, false), lines);
    if (!(judgement instanceof Judgement.Permitted)) {
      judgement = follow(new Search(scenario, Search.ANY_PAUSE, wanted, false), lines);
    }
    if (judgement instanceof Judgement.Forbidden) {
      Judgement withSlack = follow(new Search(scenario, Search.ANY_PAUSE, wanted, true), lines);
      boolean sameLine =
          judgement instanceof Judgement.Forbidden one
              && withSlack instanceof Judgement.Forbidden other
              && one.line() == other.line();
      return sameLine ? judgement : withSlack;
    }
    return judgement;
  }

  private static Judgement follow(Search search, List<String> lines) {
    var closest =
        new Object() {
          @Nullable Found found;
          int sameLines = -1;
          boolean exact;
        };
    boolean withinBudget =
        search.run(
            (branch, replay) -> {
              if (replay.outcome == Replay.Outcome.SEEN_BEFORE
                  || replay.outcome == Replay.Outcome.UNKNOWN_RUN) {
                return true;
              }
              int same = Arrays.mismatch(replay.text.toString().lines().toArray(), lines.toArray());
              closest.exact = same < 0 && replay.outcome == Replay.Outcome.FINISHED;
              Found found = new Found(branch, replay);
              if (closest.exact
                  || closest.found == null
                  || same > closest.sameLines
                  || (same == closest.sameLines && found.pause < closest.found.pause)) {
                closest.found = found;
                closest.sameLines = same;
              }
              return !closest.exact;
            });
    Found found = closest.found;
    if (found != null && closest.exact) {
      return new Judgement.Permitted(search.tell(found.branch, found.readings));
    }
    if (!withinBudget) {
      return new Judgement.Undecided("there are too many orders to search");
    }
    if (found == null || !search.unknownRuns.isEmpty()) {
      return new Judgement.Undecided(
          "on a slow machine, a callback such as an interval can run more often than it did in the recording. What it would print then is unknown, so it might print these lines");
    }
    return new Refusal(search.tell(found.branch, found.readings), lines).explain();
  }
}
