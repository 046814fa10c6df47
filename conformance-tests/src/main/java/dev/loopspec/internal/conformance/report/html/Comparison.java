package dev.loopspec.internal.conformance.report.html;

import dev.loopspec.internal.conformance.report.FailureReport;
import dev.loopspec.oracle.Judgement;
import dev.loopspec.oracle.Oracle;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Trace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Draws two timelines for a failure side by side: how Node runs the program, and how the loop under
 * test ran it.
 */
final class Comparison {
  private Comparison() {}

  static Html draw(FailureReport failure, FailureReport.Traced traced, String subject) {
    List<TimelinePoint> own = ownStops(traced);
    int focus =
        own.stream().map(TimelinePoint::mark).toList().indexOf(TimelinePoint.Mark.OFFENDING);
    Optional<List<String>> closest = closestOrder(failure.outputs());
    // Draw Node's timeline only for a small program. Working out Node's phases means searching its
    // possible runs, which would take too long for a large one.
    List<TimelinePoint> node =
        closest
            .filter(lines -> failure.axis().isEmpty())
            .map(lines -> nodeStops(traced, lines))
            .orElse(List.of());
    Set<Lane> lanes = Timeline.lanesFor(Stream.concat(own.stream(), node.stream()));
    return Html.of(
        """
        <div class="pair">%s%s</div>
        <p class="quiet">Each callback is drawn in the phase where Node runs its kind. ✗ marks where the run went wrong,
        and a dashed outline marks the callback that should have come first.</p>
        """,
        node.isEmpty()
            ? Html.of(
                "<figure><figcaption>Node</figcaption><p>Node's run is shown only by its output, because its phases could not be worked out.</p>%s</figure>",
                closest.map(Timeline::lines).orElse(Html.NOTHING))
            : new Timeline(node, focus).draw("Node", lanes, closest.orElseThrow()),
        new Timeline(own, focus).draw(subject, lanes, failure.outputs().got()));
  }

  /**
   * Returns the output of Node that shares the most leading lines with the loop's output. A
   * comparison with that output shows only the fault, and no difference that comes from an
   * unrelated race.
   */
  private static Optional<List<String>> closestOrder(FailureReport.Lines outputs) {
    Object[] own = outputs.got().toArray();
    return outputs.node().stream()
        .max(
            Comparator.comparingInt(
                lines -> {
                  int parts = Arrays.mismatch(lines.toArray(), own);
                  return parts < 0 ? Integer.MAX_VALUE : parts;
                }));
  }

  private static List<TimelinePoint> nodeStops(FailureReport.Traced traced, List<String> lines) {
    if (!(Oracle.judge(traced.trace().scenario(), lines) instanceof Judgement.Permitted found)) {
      return List.of();
    }
    List<TimelinePoint> stops =
        new ArrayList<>(involving(traced.other(), TimelinePoint.of(found.order())));
    if (traced.endsWrongly() && found.order().trace().ending() == Trace.Ending.ENDED) {
      stops.add(TimelinePoint.ending(Trace.Ending.ENDED));
    }
    return stops;
  }

  private static List<TimelinePoint> ownStops(FailureReport.Traced traced) {
    Trace trace = traced.trace();
    List<TimelinePoint> stops = new ArrayList<>(involving(traced.other(), TimelinePoint.of(trace)));
    if (traced.endsWrongly()) {
      stops.add(TimelinePoint.ending(trace.ending()).marked(TimelinePoint.Mark.OFFENDING));
    } else {
      List<Event> sofar = trace.events().subList(0, traced.event() + 1);
      int offending = (int) sofar.stream().filter(Event::isBegin).count() - 1;
      stops.set(offending, stops.get(offending).marked(TimelinePoint.Mark.OFFENDING));
    }
    return stops;
  }

  private static List<TimelinePoint> involving(int other, List<TimelinePoint> stops) {
    return stops.stream()
        .map(stop -> stop.callback() == other ? stop.marked(TimelinePoint.Mark.INVOLVED) : stop)
        .toList();
  }
}
