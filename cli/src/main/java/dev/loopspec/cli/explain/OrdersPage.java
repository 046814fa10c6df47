package dev.loopspec.cli.explain;

import dev.loopspec.internal.conformance.report.html.Html;
import dev.loopspec.internal.conformance.report.html.Lane;
import dev.loopspec.internal.conformance.report.html.Page;
import dev.loopspec.internal.conformance.report.html.StoryView;
import dev.loopspec.internal.conformance.report.html.Timeline;
import dev.loopspec.internal.conformance.report.html.TimelinePoint;
import dev.loopspec.internal.conformance.spec.Spec;
import dev.loopspec.internal.recorder.schedules.Lift;
import dev.loopspec.oracle.Order;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The HTML page that {@code explain --report} writes. It first shows how the script's outputs
 * differ, and then draws a run for each output on a timeline.
 */
final class OrdersPage {
  /**
   * A run that can be drawn.
   *
   * @param places for each callback, the place in the script that scheduled it; empty for a fixture
   */
  private record Drawing(Order order, List<String> places) {}

  private final List<Listed> outputs;
  private final List<Optional<Drawing>> drawings;
  private final Set<Lane> lanes;
  private final boolean isList;

  private OrdersPage(List<Listed> outputs, boolean isList) {
    this.outputs = outputs;
    this.isList = isList;
    this.drawings = outputs.stream().map(OrdersPage::drawingOf).toList();
    this.lanes =
        Timeline.lanesFor(
            drawings.stream()
                .flatMap(Optional::stream)
                .flatMap(drawing -> TimelinePoint.of(drawing.order).stream()));
  }

  /**
   * Writes the page, and returns the link to it.
   *
   * @param name the file that was explained
   * @param script the source code in that file
   * @param given the lines that the user asked about, if any
   */
  static URI write(
      Path file, String name, String script, Answer answer, Optional<List<String>> given) {
    OrdersPage page = new OrdersPage(answer.outputs(), given.isEmpty());
    return Page.write(
        file,
        name,
        Html.of(
            """
            <header><h1>%s</h1><p class="finding">%s</p></header>
            %s%s%s<h2>The script</h2>%s""",
            name,
            answer.finding(),
            given
                .filter(lines -> answer.outputs().isEmpty())
                .map(
                    lines ->
                        Html.of(
                            "<article><h2>The given output</h2>%s</article>",
                            Timeline.lines(lines)))
                .orElse(Html.NOTHING),
            Html.join(page.indices().mapToObj(page::difference)),
            Html.join(page.indices().mapToObj(page::run)),
            Page.numberedCode("Script", script)));
  }

  private IntStream indices() {
    return IntStream.range(0, outputs.size());
  }

  /**
   * Returns the run to draw for an output. If possible, the run includes the I/O callbacks that
   * print nothing, because the race may be between those.
   */
  private static Optional<Drawing> drawingOf(Listed output) {
    return output
        .lift()
        .flatMap(Lift::inFull)
        .flatMap(lift -> lift.order().map(order -> new Drawing(order, lift.places())))
        .or(
            () ->
                output
                    .order()
                    .map(
                        order ->
                            new Drawing(order, output.lift().map(Lift::places).orElse(List.of()))));
  }

  private Html difference(int index) {
    Listed output = outputs.get(index);
    return output
        .race()
        .map(
            race ->
                Html.of(
                    """
                    <article class="difference"><h2>How output %s differs from output %s</h2>
                    <p class="finding">Output %s: %s\n%s</p><div class="parting columns">%s%s</div>%s%s</article>
                    """,
                    index + 1,
                    race.other(),
                    index + 1,
                    AnswerText.note(output, outputs),
                    race.lead(),
                    linesAround(race.other() - 1, index),
                    linesAround(index, race.other() - 1),
                    race.story().map(StoryView::of).orElse(Html.NOTHING),
                    again(output)))
        .orElse(Html.NOTHING);
  }

  /** The index of the first line at which two outputs differ, or -1 if only their endings do. */
  private int firstDifference(int one, int other) {
    return Arrays.mismatch(
        outputs.get(one).lines().toArray(), outputs.get(other).lines().toArray());
  }

  /** The few lines of an output around the first one that differs from another output. */
  private Html linesAround(int index, int other) {
    List<String> lines = outputs.get(index).lines();
    int differs = firstDifference(index, other);
    int from = Math.max(0, differs - 1);
    return Html.of(
        "<div><b>Output %s prints</b><ol start=\"%s\">%s</ol></div>",
        index + 1,
        from + 1,
        Html.join(
            IntStream.range(from, Math.min(differs + 2, Math.max(lines.size(), differs + 1)))
                .mapToObj(
                    at ->
                        Html.of(
                            "<li class=\"%s\"><code>%s</code></li>",
                            at == differs ? "parts" : "",
                            at < lines.size() ? lines.get(at) : "(nothing more)"))));
  }

  private Html run(int index) {
    Listed output = outputs.get(index);
    return Html.of(
        "<article class=\"output\"><h2>%s</h2><p class=\"finding\">%s</p>%s%s</article>\n",
        isList ? "Output " + (index + 1) : "The given output",
        AnswerText.note(output, outputs),
        drawings
            .get(index)
            .map(drawing -> draw(drawing, index))
            .orElseGet(() -> Timeline.lines(output.lines())),
        again(output));
  }

  private static Html again(Listed output) {
    return output.command().isEmpty() ? Html.NOTHING : Page.again(output.command());
  }

  /**
   * Draws the run of one output. It highlights the callback that prints the first line at which
   * this output differs from the output that it is compared with.
   */
  private Html draw(Drawing drawing, int index) {
    Order order = drawing.order;
    List<TimelinePoint> points = new ArrayList<>(TimelinePoint.of(order, drawing.places));
    int other =
        outputs
            .get(index)
            .race()
            .map(race -> race.other() - 1)
            .orElse(index == 0 ? Math.min(1, outputs.size() - 1) : 0);
    int line = firstDifference(index, other);
    int focus = 0;
    if (line >= 0 && line < order.lines().size()) {
      focus = order.runs().indexOf(order.printers().get(line));
      points.set(focus, points.get(focus).marked(TimelinePoint.Mark.INVOLVED));
    }
    Timeline timeline = new Timeline(points, focus);
    return Html.join(
        Stream.of(
            timeline.draw("Node", lanes, order.lines()),
            Stepper.draw(order, drawing.places, timeline),
            reasons(order)));
  }

  private static Html reasons(Order order) {
    return Html.of(
        "<details><summary>The rules that decide this order</summary>%s</details>",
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
