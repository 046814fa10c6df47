package dev.loopspec.internal.conformance.report.html;

import dev.loopspec.oracle.Order;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * A column of a timeline: one run of a callback, or the way in which the loop ended.
 *
 * @param callback the callback's id in the scenario, or -1 for the end of the loop
 * @param lane the row in which the callback is drawn
 * @param label what the callback printed
 * @param kind the kind of callback in words, such as "timeout"
 * @param when the column's heading: the iteration of the event loop ("turn 2") or the time
 * @param mark whether the callback is highlighted for its part in a failure
 */
public record TimelinePoint(
    int callback, Lane lane, String label, String kind, String when, Mark mark) {
  /** The part that a callback plays in a failure. */
  public enum Mark {
    NONE,
    /** Here the run went wrong. */
    OFFENDING,
    /** The other callback in the violation, such as the one that should have run first. */
    INVOLVED
  }

  public TimelinePoint marked(Mark other) {
    return new TimelinePoint(callback, lane, label, kind, when, other);
  }

  /**
   * Returns a column for each callback of a run that Node permits. Each column is headed by the
   * iteration ("turn") of the event loop in which the callback ran.
   */
  public static List<TimelinePoint> of(Order order) {
    return order.runs().stream()
        .map(
            run ->
                of(
                    order.trace().scenario(),
                    run.callback(),
                    run.run(),
                    run.turn() == 0 ? "start" : "turn " + run.turn()))
        .toList();
  }

  /**
   * Like {@link #of(Order)}, but a callback that prints nothing is labelled with its line in the
   * script.
   */
  public static List<TimelinePoint> of(Order order, List<String> places) {
    return of(order).stream()
        .map(
            point ->
                point.label.isEmpty()
                        && point.callback < places.size()
                        && !places.get(point.callback).isEmpty()
                    ? new TimelinePoint(
                        point.callback,
                        point.lane,
                        "",
                        point.kind + ": " + places.get(point.callback),
                        point.when,
                        point.mark)
                    : point)
        .toList();
  }

  /**
   * Returns a column for each callback that began in a recorded run. Each column is headed by the
   * time at which the callback began.
   */
  static List<TimelinePoint> of(Trace trace) {
    List<TimelinePoint> stops = new ArrayList<>();
    int[] runs = new int[trace.scenario().size()];
    for (Event event : trace.events()) {
      if (event.isBegin()) {
        double millis = (event.from() - trace.events().get(0).from()) / 1e6;
        String when = String.format(Locale.ROOT, "%.1f ms", millis);
        stops.add(of(trace.scenario(), event.callback(), runs[event.callback()]++, when));
      }
    }
    return stops;
  }

  static TimelinePoint ending(Trace.Ending ending) {
    String label =
        switch (ending) {
          case ENDED, SETTLED -> "ended";
          case STALLED -> "hung";
          case FAILED -> "failed";
          case CUT -> "was stopped";
        };
    return new TimelinePoint(-1, Lane.EXIT, label, "the loop", "end", Mark.NONE);
  }

  private static TimelinePoint of(Scenario scenario, int callback, int run, String when) {
    String printed =
        scenario.callback(callback).steps(run).stream()
            .map(Step::printed)
            .collect(Collectors.joining());
    Kind kind = scenario.kind(callback);
    String label = printed.lines().collect(Collectors.joining(", "));
    return new TimelinePoint(callback, Lane.of(kind), label, kind.noun(), when, Mark.NONE);
  }
}
