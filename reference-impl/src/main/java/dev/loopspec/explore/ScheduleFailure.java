package dev.loopspec.explore;

import dev.loopspec.api.PublicApi;
import dev.loopspec.internal.reference.hooks.EscapeException;
import dev.loopspec.internal.reference.story.Narration;
import dev.loopspec.internal.reference.story.Story;
import dev.loopspec.rules.Phase;
import dev.loopspec.scenario.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Thrown when a program fails under some schedule, which is one order of its tasks and callbacks,
 * with its timing. The cause is what the program threw.
 */
@PublicApi
public final class ScheduleFailure extends AssertionError {
  private static final int MOST_SHOWN = 40;

  /**
   * One row of the run's timeline, usually a callback or a task.
   *
   * @param turn the iteration of the loop, counted from 1; 0 before the first iteration
   * @param phase the loop's phase
   * @param kind the kind of callback
   * @param what a short description, such as "timeout" or "task 2"
   * @param place the source line that submitted the work, such as "Shop.java:12"; may be empty
   * @param ms the time on the loop's clock
   * @param isTask whether the row stands for work on a pool thread, and not for a callback of the
   *     loop
   * @param tookMs for a task or a blocking call, the time since it was submitted or became due
   * @param pauseMs how long the thread stalled between the previous row and this row
   */
  public record Moment(
      int turn,
      Phase phase,
      Kind kind,
      String what,
      String place,
      long ms,
      boolean isTask,
      long tookMs,
      long pauseMs) {
    /** Describes the work, the source line that submitted it, and how long it took. */
    public String describe() {
      return what
          + (place.isEmpty() ? "" : " (" + place + ")")
          + (tookMs == 0 ? "" : String.format(Locale.ROOT, ", took %,d ms", tookMs));
    }
  }

  private final String replay;
  private final List<Moment> timeline;
  private final Optional<Story> story;

  ScheduleFailure(
      String heading,
      Throwable cause,
      String replay,
      List<Moment> timeline,
      Optional<Story> story) {
    super(
        heading
            + "\n"
            + (cause instanceof EscapeException ? cause.getMessage() : cause)
            + "\n\n"
            + story
                .map(one -> new Narration(one).asText() + "\nThe whole failing run:\n")
                .orElse("")
            + table(timeline)
            + "\nThe replay text of this schedule is \""
            + replay
            + "\".",
        cause);
    this.replay = replay;
    this.story = story;
    this.timeline = List.copyOf(timeline);
  }

  /**
   * Formats the timeline. Turns and phases are left out if the program uses only executors, because
   * they would mean nothing to its author.
   */
  private static String table(List<Moment> timeline) {
    boolean usesTheLoop =
        timeline.stream()
            .anyMatch(one -> !one.isTask && one.kind != Kind.MAIN && one.kind != Kind.EXIT);
    String format = usesTheLoop ? "  %4s  %7s  %-11s  %s\n" : "  %2$7s  %4$s\n";
    StringBuilder table = new StringBuilder(String.format(format, "turn", "ms", "phase", "what"));
    int from = Math.max(0, timeline.size() - MOST_SHOWN);
    if (from > 0) {
      table.append("  ... ").append(from).append(" earlier rows\n");
    }
    for (Moment one : timeline.subList(from, timeline.size())) {
      if (one.pauseMs > 0) {
        table.append(
            String.format(format, "", "", "", "the thread pauses for " + one.pauseMs + " ms"));
      }
      String phase = one.isTask ? "pool" : one.phase.name().toLowerCase(Locale.ROOT);
      table.append(
          String.format(format, one.turn == 0 ? "-" : one.turn, one.ms, phase, one.describe()));
    }
    return table.toString();
  }

  /** The text to pass to {@link Explorer#replay} in order to repeat the failing run. */
  public String replay() {
    return replay;
  }

  /**
   * How this run differs from a passing one. This method is meant for loopspec's own report, and
   * may change in a later version.
   */
  public Optional<Story> story() {
    return story;
  }

  /** What happened, in order. */
  public List<Moment> timeline() {
    return timeline;
  }
}
