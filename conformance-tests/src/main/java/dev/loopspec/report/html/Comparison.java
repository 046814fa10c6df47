package dev.loopspec.report.html;

import dev.loopspec.check.Violation;
import dev.loopspec.oracle.Judgement;
import dev.loopspec.oracle.Oracle;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Trace;
import dev.loopspec.verdict.Failure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The two runs of a failure: Node's beside the loop's. */
final class Comparison {
  private Comparison() {}

  static Html draw(Failure failure, String subject) {
    List<Stop> own = ownStops(failure);
    int focus = own.stream().map(Stop::mark).toList().indexOf(Stop.Mark.OFFENDING);
    Optional<List<String>> closest = closestOrder(failure);
    List<Stop> node = closest.map(lines -> nodeStops(failure, lines)).orElse(List.of());
    Set<Lane> lanes = Timeline.lanesFor(Stream.concat(own.stream(), node.stream()));
    return Html.of(
        "<div class=\"pair\">%s%s</div>\n",
        node.isEmpty()
            ? Html.of(
                "<figure><figcaption>Node</figcaption><p>The oracle cannot place this run in phases.</p>%s</figure>",
                closest.map(Timeline::lines).orElse(Html.NOTHING))
            : new Timeline(node, focus).draw("Node", lanes, closest.orElseThrow()),
        new Timeline(own, focus).draw(subject, lanes, failure.trace().order()));
  }

  /** Of Node's orders the one that parts last from the loop's, so that only the fault shows. */
  private static Optional<List<String>> closestOrder(Failure failure) {
    Object[] own = failure.trace().order().toArray();
    return failure.nodeOrders().stream()
        .max(
            Comparator.comparingInt(
                lines -> {
                  int parts = Arrays.mismatch(lines.toArray(), own);
                  return parts < 0 ? Integer.MAX_VALUE : parts;
                }));
  }

  private static List<Stop> nodeStops(Failure failure, List<String> lines) {
    if (!(Oracle.judge(failure.trace().scenario(), lines) instanceof Judgement.Permitted found)) {
      return List.of();
    }
    List<Stop> stops = new ArrayList<>(involving(failure.violation(), Stop.of(found.order())));
    if (endsWrongly(failure) && found.order().trace().ending() == Trace.Ending.ENDED) {
      stops.add(Stop.ending(Trace.Ending.ENDED));
    }
    return stops;
  }

  private static List<Stop> ownStops(Failure failure) {
    Trace trace = failure.trace();
    List<Stop> stops = new ArrayList<>(involving(failure.violation(), Stop.of(trace)));
    if (endsWrongly(failure)) {
      stops.add(Stop.ending(trace.ending()).marked(Stop.Mark.OFFENDING));
    } else {
      List<Event> sofar = trace.events().subList(0, failure.violation().event() + 1);
      int offending = (int) sofar.stream().filter(Event::isBegin).count() - 1;
      stops.set(offending, stops.get(offending).marked(Stop.Mark.OFFENDING));
    }
    return stops;
  }

  private static boolean endsWrongly(Failure failure) {
    return failure.violation().event() == failure.trace().events().size();
  }

  private static List<Stop> involving(Violation violation, List<Stop> stops) {
    return stops.stream()
        .map(stop -> stop.callback() == violation.other() ? stop.marked(Stop.Mark.INVOLVED) : stop)
        .toList();
  }
}
