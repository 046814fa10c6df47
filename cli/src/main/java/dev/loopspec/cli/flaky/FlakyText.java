package dev.loopspec.cli.flaky;

import dev.loopspec.internal.conformance.text.Line;
import dev.loopspec.internal.recorder.flaky.DelayReplay;
import dev.loopspec.internal.recorder.flaky.Finding;
import dev.loopspec.internal.recorder.flaky.Place;
import dev.loopspec.internal.recorder.flaky.Report;
import dev.loopspec.internal.recorder.flaky.TestId;
import dev.loopspec.internal.reference.story.Narration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Formats the results of {@code flaky} as text for the user. */
final class FlakyText {
  private static final int LINES_OF_A_MESSAGE = 12;

  private FlakyText() {}

  static List<Line> of(Report report, long mostMs, UnaryOperator<String> replayCommand) {
    List<Line> lines = new ArrayList<>();
    for (Finding finding : report.findings()) {
      lines.add(new Line(Line.Tone.BAD, nameOf(finding.test())));
      add(
          lines,
          "  fails if "
              + finding.causes().stream()
                  .map(FlakyText::describe)
                  .collect(Collectors.joining(",\n  and "))
              + ":");
      addMessage(lines, finding.message());
      finding
          .story()
          .ifPresent(
              story ->
                  add(
                      lines,
                      "\n"
                          + new Narration(story).asText().indent(2).replaceAll("(?m) +$", "")
                          + "\n"));
      add(lines, "  Again: " + replayCommand.apply(finding.replay()) + "\n\n");
    }
    for (Report.Note note : report.notes()) {
      lines.add(new Line(Line.Tone.DOUBTFUL, nameOf(note.test())));
      add(lines, "  " + describe(note.trouble()) + ":");
      addMessage(lines, note.message());
      add(lines, "\n");
    }
    add(lines, summary(report, mostMs));
    return lines;
  }

  private static void add(List<Line> lines, String text) {
    text.lines().forEach(line -> lines.add(new Line(Line.Tone.PLAIN, line)));
  }

  private static void addMessage(List<Line> lines, String message) {
    message
        .lines()
        .filter(line -> !line.isBlank())
        .limit(LINES_OF_A_MESSAGE)
        .forEach(line -> add(lines, "    " + line));
  }

  static String nameOf(TestId test) {
    if (test.name().isEmpty()) {
      return test.file().isEmpty() ? "The command" : test.file();
    }
    return test.file().isEmpty() ? test.name() : test.name() + " (" + test.file() + ")";
  }

  /** Describes one delay, as in "the writeFile at store.js:9 starts 100 ms late". */
  private static String describe(Finding.Cause cause) {
    return describe(
        cause.place(), where(cause.place()), String.format(Locale.ROOT, "%,d ms", cause.ms()));
  }

  static String describe(Place place, String where, String length) {
    String call = "the " + ordinal(place.execution()) + place.what() + where;
    return switch (place.how()) {
      case START, PROCESS -> call + " starts " + length + " late";
      case COMPLETION -> call + " takes " + length + " longer";
      case SOCKET -> "data arrives " + length + " late after " + call;
      case STALL_BEFORE ->
          "the thread stalls for "
              + length
              + " before "
              + call
              + (place.timerMs() > 0 ? " is set" : "");
      case STALL_AFTER -> "the thread stalls for " + length + " after " + call + " is set";
      case STALL_WHEN_DUE -> "the thread stalls for " + length + " just before " + call + " is due";
    };
  }

  private static String ordinal(int execution) {
    return switch (execution % 100 / 10 == 1 ? 0 : execution % 10) {
      case 1 -> execution == 1 ? "" : execution + "st ";
      case 2 -> execution + "nd ";
      case 3 -> execution + "rd ";
      default -> execution + "th ";
    };
  }

  private static String where(Place place) {
    return place
        .library()
        .map(
            library ->
                " at " + library + place.user().map(user -> " (from " + user + ")").orElse(""))
        .or(() -> place.user().map(user -> " at " + user))
        .orElse("");
  }

  static String describe(Report.Trouble trouble) {
    return switch (trouble) {
      case FAILS_WITH_NO_DELAY -> "fails even with no delay added";
      case FAILS_NOW_AND_THEN -> "failed with no delay in one run, and passed in another";
      case FAILS_AFTER_EARLIER_RUNS ->
          "passed in the first run and now fails with no delay, probably because of files that an earlier run left";
      case NOT_REPRODUCED ->
          "failed once with delays added. The failure could not be reproduced before the time ran out, so its cause is not known";
    };
  }

  static String progress(Report report) {
    return String.format(
        Locale.ROOT,
        "%,d runs, %,d of %,d calls delayed, %s",
        report.runs(),
        report.triedPlaces(),
        report.places(),
        found(report));
  }

  private static String found(Report report) {
    int count = report.findings().size();
    return count == 0
        ? "no test was made to fail"
        : count == 1 ? "1 test was made to fail" : count + " tests were made to fail";
  }

  private static String summary(Report report, long mostMs) {
    String end =
        switch (report.end()) {
          case NOTHING_LEFT_TO_TRY -> "";
          case OUT_OF_TIME -> " The time ran out; give a longer --time to search further.";
          case INTERRUPTED -> " The search was interrupted.";
        };
    return String.format(
            Locale.ROOT,
            "In %,d %s, %s. The search found %,d calls that could be slow, and tried delaying %,d of them. The delays in one test added up to at most %,d ms.",
            report.runs(),
            report.runs() == 1 ? "run" : "runs",
            found(report),
            report.places(),
            report.triedPlaces(),
            mostMs)
        + end
        + (report.sawEveryTest()
            ? ""
            : " The first run was stopped before its end, so the later tests were not tried; give fewer test files, or use the runner's sharding.")
        + (report.findings().isEmpty() ? " Other delays may still make a test fail." : "");
  }

  /** Tells the user whether each delay of a replay was applied. */
  static List<String> of(DelayReplay run) {
    List<String> lines = new ArrayList<>();
    run.applied().forEach(cause -> lines.add("delay applied: " + describe(cause)));
    if (run.missed() > 0) {
      lines.add(
          (run.applied().isEmpty() && run.missed() == 1
                  ? "the delay"
                  : run.missed() + " of the delays")
              + " did not apply, because the test no longer makes that call or has been renamed. This run does not show that the race is fixed; run flaky again without --replay.");
    } else {
      lines.add(
          "every delay was applied, and the command "
              + (run.status() == 0 ? "passed." : "failed."));
    }
    return lines;
  }
}
