package dev.loopspec.internal.conformance.report.html;

import dev.loopspec.explore.ScheduleFailure;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The HTML page for a Java program that fails when its callbacks run in a certain order. The page
 * shows the failing run on a timeline.
 */
public final class SchedulePage {
  private SchedulePage() {}

  /** Writes the page, and returns the link to it. */
  public static URI write(Path file, String program, ScheduleFailure failure) {
    List<TimelinePoint> stops = new ArrayList<>();
    for (ScheduleFailure.Moment moment : failure.timeline()) {
      stops.add(
          new TimelinePoint(
              stops.size(),
              Lane.of(moment.kind()),
              moment.place(),
              moment.what(),
              (moment.turn() == 0 ? "start" : "turn " + moment.turn())
                  + ", "
                  + moment.ms()
                  + " ms"
                  + (moment.tookMs() == 0 ? "" : ", took " + moment.tookMs() + " ms")
                  + (moment.pauseMs() == 0 ? "" : ", after a pause of " + moment.pauseMs() + " ms"),
              stops.size() == failure.timeline().size() - 1
                  ? TimelinePoint.Mark.OFFENDING
                  : TimelinePoint.Mark.NONE));
    }
    return Page.write(
        file,
        program,
        Html.of(
            """
            <header><h1>%s <span class="broken">fails</span></h1></header>
            <article><p class="what">%s</p>%s%s%s</article>""",
            program,
            String.valueOf(failure.getCause()),
            failure.story().map(StoryView::of).orElse(Html.NOTHING),
            Page.again("@EveryOrder(replay = \"" + failure.replay() + "\")"),
            new Timeline(stops, stops.size() - 1)
                .draw("The whole failing run", Timeline.lanesFor(stops.stream()), Html.NOTHING)));
  }
}
