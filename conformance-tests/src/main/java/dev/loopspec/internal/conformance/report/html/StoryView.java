package dev.loopspec.internal.conformance.report.html;

import dev.loopspec.internal.reference.story.Narration;
import dev.loopspec.internal.reference.story.Story;
import java.util.List;

/**
 * Draws a race condition as HTML. A {@link Story} holds two runs in which two operations, marked A
 * and B, come in opposite orders. The view has an explanation in words, both runs side by side, and
 * the source code with A and B marked.
 */
public final class StoryView {
  private static final int SOURCE_LINES_AROUND = 1;

  private StoryView() {}

  /** Returns the HTML for a race. */
  public static Html of(Story story) {
    Narration narration = new Narration(story);
    return Html.of(
        "<div class=\"story\"><p class=\"finding\">%s</p><div class=\"columns\">%s%s</div>%s</div>\n",
        narration.sentences(),
        run(narration, story.usual()),
        run(narration, story.other()),
        Html.join(
            narration.source(SOURCE_LINES_AROUND).entrySet().stream()
                .map(file -> source(file.getKey(), file.getValue()))));
  }

  private static Html run(Narration narration, Story.Side side) {
    return Html.of(
        "<figure class=\"run\"><figcaption>%s</figcaption>%s</figure>",
        side.title(),
        Html.join(
            narration.rows(side).stream()
                .map(row -> row(row.mark(), Html.of("<span>%s</span>", row.text())))));
  }

  private static Html source(String file, List<Narration.Code> lines) {
    return Html.of(
        "<figure class=\"source\"><figcaption>%s</figcaption>%s</figure>",
        file,
        Html.join(
            lines.stream()
                .map(
                    line ->
                        row(
                            line.marks(),
                            Html.of(
                                "<small>%s</small><code>%s</code>", line.number(), line.text())))));
  }

  private static Html row(String marks, Html content) {
    return Html.of(
        "<div class=\"row %s\"><b>%s</b>%s</div>", marks.isEmpty() ? "" : "marked", marks, content);
  }
}
