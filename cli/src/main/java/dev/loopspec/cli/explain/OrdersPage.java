package dev.loopspec.cli.explain;

import dev.loopspec.internal.conformance.report.html.Html;
import dev.loopspec.internal.conformance.report.html.Lane;
import dev.loopspec.internal.conformance.report.html.Page;
import dev.loopspec.internal.conformance.report.html.Timeline;
import dev.loopspec.internal.conformance.report.html.TimelinePoint;
import dev.loopspec.internal.conformance.spec.Spec;
import dev.loopspec.oracle.Order;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The orders that Node permits for a script, each on a timeline. */
final class OrdersPage {
  /**
   * One output of the script.
   *
   * @param title what to call it
   * @param note what is known of it
   * @param lines what is printed
   * @param order the oracle's run that prints it, if there is one
   * @param places for each callback, where the script asked for it; empty for a fixture
   * @param command the command that replays it, or nothing
   */
  record Entry(
      String title,
      String note,
      List<String> lines,
      Optional<Order> order,
      List<String> places,
      String command) {}

  private OrdersPage() {}

  /**
   * Writes the page, and returns the link to it.
   *
   * @param name the file that was explained
   * @param script its code
   * @param finding what was found, in a sentence or two
   */
  static URI write(Path file, String name, String script, String finding, List<Entry> entries) {
    Set<Lane> lanes =
        Timeline.lanesFor(
            entries.stream()
                .flatMap(entry -> entry.order().stream())
                .flatMap(order -> TimelinePoint.of(order).stream()));
    return Page.write(
        file,
        name,
        Html.of(
            """
            <header><p class="quiet">loopspec explain</p><h1>%s</h1><p class="finding">%s</p></header>
            %s%s""",
            name,
            finding,
            Page.code("Script", script),
            Html.join(
                IntStream.range(0, entries.size())
                    .mapToObj(index -> draw(entries, index, lanes)))));
  }

  private static Html draw(List<Entry> entries, int index, Set<Lane> lanes) {
    Entry entry = entries.get(index);
    Optional<Entry> nearest =
        (index == 0 ? entries.stream().skip(1).limit(1) : entries.stream().limit(index))
            .max(Comparator.comparingInt(other -> parting(entry, other)));
    int line = nearest.map(other -> parting(entry, other)).orElse(-1);
    return Html.of(
        "<article><h2>%s</h2><p class=\"finding\">%s</p>%s%s%s</article>\n",
        entry.title(),
        entry.note(),
        index > 0 && line >= 0
            ? Html.of(
                "<div class=\"parting\">%s%s</div>",
                side(nearest.orElseThrow(), line), side(entry, line))
            : Html.NOTHING,
        entry
            .order()
            .map(
                order ->
                    Html.of(
                        "%s%s%s",
                        timeline(entry, order, line, lanes),
                        Stepper.draw("run-" + index, order, entry.places()),
                        reasons(order)))
            .orElseGet(() -> Timeline.lines(entry.lines())),
        entry.command().isEmpty() ? Html.NOTHING : Page.code("To run it again", entry.command()));
  }

  private static int parting(Entry one, Entry other) {
    return Arrays.mismatch(one.lines().toArray(), other.lines().toArray());
  }

  /** The few lines around the one at which two outputs part, which fit any screen. */
  private static Html side(Entry entry, int line) {
    List<String> lines = entry.lines();
    int from = Math.max(0, line - 2);
    return Html.of(
        "<div><b>%s</b><ol start=\"%s\">%s</ol></div>",
        entry.title(),
        from + 1,
        Html.join(
            IntStream.range(from, Math.min(line + 3, Math.max(lines.size(), line + 1)))
                .mapToObj(
                    at ->
                        Html.of(
                            "<li class=\"%s\"><code>%s</code></li>",
                            at == line ? "parts" : "",
                            at < lines.size() ? lines.get(at) : "(nothing more)"))));
  }

  /** The callback at which an order parts from another stands out. */
  private static Html timeline(Entry entry, Order order, int line, Set<Lane> lanes) {
    List<TimelinePoint> stops = new ArrayList<>(TimelinePoint.of(order));
    int focus = 0;
    if (line >= 0 && line < order.lines().size()) {
      focus = order.runs().indexOf(order.printers().get(line));
      stops.set(focus, stops.get(focus).marked(TimelinePoint.Mark.INVOLVED));
    }
    return new Timeline(stops, focus).draw("Node", lanes, entry.lines());
  }

  private static Html reasons(Order order) {
    return Html.of(
        "<details><summary>The rules that place these callbacks</summary>%s</details>",
        Html.join(
            order.printers().stream()
                .map(Order.Run::rule)
                .distinct()
                .map(
                    rule ->
                        Html.of(
                            "<p><code>%s</code>: %s</p>",
                            rule, Html.prose(Spec.of(rule).sentence())))));
  }
}
