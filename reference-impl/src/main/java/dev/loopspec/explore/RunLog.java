package dev.loopspec.explore;

import dev.loopspec.internal.reference.hooks.ThreadWatch;
import dev.loopspec.internal.reference.story.Operation;
import dev.loopspec.internal.reference.story.SourceLine;
import dev.loopspec.internal.reference.world.Callers;
import dev.loopspec.rules.Phase;
import dev.loopspec.scenario.Kind;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Records what has happened in one run of a program, and whether the run has failed. */
final class RunLog implements ThreadWatch.Listener {
  private static final int MOST_CALLBACKS = 300_000;
  private static final String INHERITED = "after ";
  private static final long KEY_FACTOR = 1_000_003;
  private static final Pattern FILE_AND_LINE = Pattern.compile("(?:" + INHERITED + ")?(.+):(\\d+)");

  /**
   * Where and when a task or a callback was submitted.
   *
   * @param place the source line that submitted the work, such as "Shop.java:12"
   * @param since the time from which the work's duration is measured; null if the report shows no
   *     duration for it
   * @param key identifies the same work in another run, as long as the same task or callback
   *     submits it there
   * @param from the line of the user's code that began the chain of submissions leading to this
   *     work
   */
  record Origin(String place, @Nullable Time since, long key, Optional<SourceLine> from) {
    static final Origin NONE = new Origin("", null, 0, Optional.empty());

    /** The origin of the next run of a periodic task. */
    Origin repeatedAt(Time deadline) {
      return new Origin(place, deadline, key, from);
    }
  }

  private record Row(
      int turn, Phase phase, Kind kind, String what, Origin origin, Time time, boolean isTask) {}

  private final Choices choices;
  private final RunClock clock;

  /**
   * Whether to record the user's line for each task. That takes a stack walk, which is slow, so it
   * is done only when a run is repeated in order to report it.
   */
  private final boolean keepsTimeline;

  private final List<Row> rows = new ArrayList<>();
  private final IdentityHashMap<Object, String> placesOfStages = new IdentityHashMap<>();
  private Origin running = Origin.NONE;
  private int submissionsOfRunning;
  private Phase phase = Phase.MAIN;
  private int turn;
  private int callbacks;
  private volatile @Nullable Throwable failure;
  private boolean failedInExitHandler;

  RunLog(Choices choices, RunClock clock, boolean keepsTimeline) {
    this.choices = choices;
    this.clock = clock;
    this.keepsTimeline = keepsTimeline;
  }

  void enter(Phase next) {
    turn += next == Phase.PENDING && phase == Phase.TIMERS ? 1 : 0;
    phase = next;
  }

  /** The origin of a callback that is being queued. */
  Origin origin() {
    return originOf(null, null);
  }

  /** The origin of a task that is being submitted. Its duration is measured from the given time. */
  Origin originOf(@Nullable Object task, @Nullable Time since) {
    Origin origin =
        keepsTimeline
            ? new Origin(
                placeOf(task),
                since,
                running.key * KEY_FACTOR + ++submissionsOfRunning,
                running.from.or(Callers::usersOutermostLine))
            : Origin.NONE;
    choices.happened("submission", origin.place);
    return origin;
  }

  @Override
  public void stageAttached(Object stage) {
    if (keepsTimeline) {
      placesOfStages.putIfAbsent(stage, placeOf(null));
    }
  }

  /**
   * The source line to report for a task. A library may submit a task when an earlier task ends,
   * with none of the user's code on the stack. The new task is then reported with the earlier
   * task's line, as in "after Shop.java:12".
   */
  @Override
  public String placeOf(@Nullable Object task) {
    return Optional.ofNullable(placesOfStages.get(task))
        .or(Callers::usersPlace)
        .orElseGet(
            () ->
                running.place.isEmpty()
                    ? Callers.place()
                    : INHERITED + running.place.replace(INHERITED, ""));
  }

  /**
   * Runs one of the loop's callbacks, unless the run has already failed. Anything that the callback
   * throws is passed on.
   */
  void run(Kind kind, String what, Origin origin, Runnable body) {
    run(kind, what, origin, false, body);
  }

  /** Like {@link #run(Kind, String, Origin, Runnable)}, for a task of an executor. */
  void runTask(String what, Origin origin, Runnable body) {
    run(Kind.IO, what, origin, true, body);
  }

  private void run(Kind kind, String what, Origin origin, boolean isTask, Runnable body) {
    if (++callbacks > MOST_CALLBACKS) {
      fail(
          new IllegalStateException(
              String.format(
                  Locale.ROOT,
                  "The program did not end within %,d callbacks and tasks.",
                  MOST_CALLBACKS)));
    }
    if (failure != null) {
      return;
    }
    addRow(kind, what, origin, isTask);
    running = origin;
    submissionsOfRunning = 0;
    try {
      body.run();
    } catch (AssertionError failed) {
      fail(failed);
      throw failed;
    } finally {
      clock.stepEnds();
    }
  }

  /** Adds to the timeline something that the explorer itself has done. */
  void note(String what, Origin origin) {
    addRow(Kind.IO, what, origin, true);
  }

  private void addRow(Kind kind, String what, Origin origin, boolean isTask) {
    choices.happened(what, origin.place);
    if (keepsTimeline && failure == null) {
      rows.add(new Row(turn, phase, kind, what, origin, clock.earliest(), isTask));
    }
  }

  /** Keeps the first failure. Any thread may call this. */
  @Override
  public void fail(Throwable error) {
    if (failure == null) {
      failure = error;
      failedInExitHandler = phase == Phase.EXIT;
    }
  }

  /**
   * Records the error that ended the loop. If an exit handler has failed too, this error replaces
   * that failure, because this error was thrown before the handler ran.
   */
  void endedBy(Throwable error) {
    if (failure == null || failedInExitHandler) {
      failure = error;
    }
  }

  @Nullable Throwable failure() {
    return failure;
  }

  /** The rows of the timeline, for comparing this run with another. */
  List<Operation> operations() {
    return rows.stream().map(RunLog::operationOf).toList();
  }

  private static Operation operationOf(Row row) {
    Matcher place = FILE_AND_LINE.matcher(row.origin.place);
    Optional<SourceLine> at =
        place.matches()
            ? Optional.of(new SourceLine(place.group(1), Integer.parseInt(place.group(2))))
            : Optional.empty();
    Optional<SourceLine> from = row.origin.from.filter(line -> !at.equals(Optional.of(line)));
    return new Operation(
        row.origin.key, new Operation.Call(row.origin.key, row.what, at, from), "", false, "");
  }

  /**
   * The timeline of the run. Call this only when the run is over, because the times are not known
   * until then.
   */
  List<ScheduleFailure.Moment> timeline() {
    clock.minimisePauses();
    List<ScheduleFailure.Moment> moments = new ArrayList<>();
    int reading = 0;
    for (Row row : rows) {
      long pauseMs = 0;
      while (reading < row.time.reading()) {
        pauseMs += clock.pauseBefore(++reading);
      }
      long ms = clock.valueOf(row.time);
      long tookMs =
          row.origin.since == null ? 0 : Math.max(0, ms - clock.valueOf(row.origin.since));
      moments.add(
          new ScheduleFailure.Moment(
              row.turn,
              row.phase,
              row.kind,
              row.what,
              row.origin.place,
              ms,
              row.isTask,
              tookMs,
              pauseMs));
    }
    return moments;
  }
}
