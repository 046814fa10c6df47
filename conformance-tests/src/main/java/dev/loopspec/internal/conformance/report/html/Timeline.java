package dev.loopspec.internal.conformance.report.html;

import dev.loopspec.internal.fixtures.ScenarioJson;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Draws a run as a table. It has a row ("lane") for each phase of the event loop, and a column for
 * each callback. A line connects the callbacks in the order in which they ran.
 */
public final class Timeline {
  private static final int MOST_COLUMNS = 100;
  private static final int MOST_LINES = 2000;

  private final List<TimelinePoint> shown;
  private final int before;
  private final int after;

  /**
   * Prepares to draw a run. A long run is cut down to the callbacks around the index {@code focus}.
   */
  public Timeline(List<TimelinePoint> stops, int focus) {
    before = stops.size() <= MOST_COLUMNS ? 0 : Math.max(0, Math.min(focus, stops.size()) - 3);
    shown = stops.subList(before, Math.min(stops.size(), before + MOST_COLUMNS));
    after = stops.size() - before - shown.size();
  }

  /** Whether the callback with this index is among those that are drawn. */
  public boolean draws(int index) {
    return index >= before && index < before + shown.size();
  }

  /**
   * Returns the rows that are needed to draw the given callbacks. Pass the callbacks of several
   * runs to give their timelines the same rows.
   */
  public static Set<Lane> lanesFor(Stream<TimelinePoint> stops) {
    Set<Lane> lanes = EnumSet.noneOf(Lane.class);
    Arrays.stream(Lane.values()).filter(lane -> lane.shownWhenEmpty).forEach(lanes::add);
    stops.map(TimelinePoint::lane).forEach(lanes::add);
    return lanes;
  }

  public Html draw(String title, Set<Lane> lanes, List<String> printed) {
    return draw(title, lanes, lines(printed));
  }

  Html draw(String title, Set<Lane> lanes, Html below) {
    return Html.of(
        """
        <figure class="timeline"><figcaption>%s</figcaption>
        <div class="scroll" tabindex="0" role="group" aria-label="Timeline: %s"><table>
        <thead><tr><th scope="col">phase</th>%s</tr></thead>
        <tbody>%s</tbody></table></div>
        %s%s</figure>
        """,
        title,
        title,
        Html.join(shown.stream().map(stop -> Html.of("<th scope=\"col\">%s</th>", stop.when()))),
        Html.join(lanes.stream().map(this::row)),
        Html.when(
            before + after > 0,
            "<p class=\"quiet\">Not drawn: %s callbacks before these and %s after.</p>",
            before,
            after),
        below);
  }

  /** Returns the HTML for the lines that a run printed. */
  public static Html lines(List<String> printed) {
    return Html.of(
        "<p class=\"printed\" tabindex=\"0\"><span class=\"quiet\">prints%s</span> %s%s</p>",
        printed.isEmpty() ? " nothing" : "",
        Html.join(
            printed.stream().limit(MOST_LINES).map(line -> Html.of("<samp>%s</samp> ", line))),
        Html.when(printed.size() > MOST_LINES, "and %s more", printed.size() - MOST_LINES));
  }

  private Html row(Lane lane) {
    return Html.of(
        "<tr class=\"%s\"><th scope=\"row\">%s</th>%s</tr>\n",
        ScenarioJson.nameOf(lane),
        lane.title,
        Html.join(IntStream.range(0, shown.size()).mapToObj(column -> cell(lane, column))));
  }

  /**
   * One cell of the table. The connecting line enters at the cell's left edge, coming from the lane
   * of the previous callback.
   */
  private Html cell(Lane lane, int column) {
    TimelinePoint stop = shown.get(column);
    List<Lane> ends = List.of(shown.get(Math.max(0, column - 1)).lane(), stop.lane());
    int belowTop = lane.compareTo(Collections.min(ends));
    int aboveBottom = Collections.max(ends).compareTo(lane);
    String line =
        (belowTop > 0 && aboveBottom >= 0 ? "up " : "")
            + (belowTop >= 0 && aboveBottom > 0 ? "down " : "")
            + (lane == stop.lane() ? "across" : "");
    return line.isEmpty()
        ? Html.of("<td></td>")
        : Html.of(
            "<td class=\"%s\">%s</td>",
            line.strip(), lane == stop.lane() ? box(stop) : Html.NOTHING);
  }

  private static Html box(TimelinePoint stop) {
    return Html.of(
        "<span class=\"stop %s\" title=\"%s\">%s<b>%s</b>%s</span>",
        ScenarioJson.nameOf(stop.mark()),
        stop.label(),
        Html.when(
            stop.mark() == TimelinePoint.Mark.OFFENDING,
            "<i role=\"img\" aria-label=\"wrong:\">✗</i>"),
        stop.label(),
        Html.when(!stop.kind().equals(stop.label()), " <small>%s</small>", stop.kind()));
  }
}
