package dev.loopspec.internal.conformance.report;

import dev.loopspec.internal.conformance.text.Escape;
import dev.loopspec.internal.conformance.text.Line;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Formats the verdict of a check as a summary of a few lines. */
public final class Summary {
  private static final int MOST_NAMED = 8;

  private Summary() {}

  /** Returns the summary as text. Every line ends with a newline. */
  public static String of(Verdict verdict) {
    return lines(verdict).stream().map(line -> line.text() + "\n").collect(Collectors.joining());
  }

  /**
   * Returns the lines of the summary: the number of rules with each status, each problem that needs
   * attention, and the sizes and delays that the stress tests reached.
   */
  public static List<Line> lines(Verdict verdict) {
    List<Line> lines = new ArrayList<>(List.of(headlineWithTone(verdict)));
    for (Verdict.RuleResult result : verdict.failed()) {
      if (result.failsByItself()) {
        lines.add(line(result.status(), result.rule().id()));
        verdict
            .consequencesOf(result.rule())
            .forEach(
                rule ->
                    lines.add(
                        line(Line.Tone.BAD, "", "  the same mistake seems to break " + rule)));
      }
    }
    lines.addAll(besideTheFailures(verdict));
    verdict.faults().forEach(fault -> lines.add(line(Line.Tone.BAD, "fault", fault)));
    ReachText.of(verdict.reach()).forEach(far -> lines.add(line(Line.Tone.PLAIN, "reached", far)));
    return lines;
  }

  /**
   * Returns the summary for a build's log. It omits the failures, because the failing tests print
   * those themselves.
   */
  public static String forABuild(Verdict verdict) {
    return Stream.concat(Stream.of(headlineWithTone(verdict)), besideTheFailures(verdict).stream())
        .map(line -> line.text() + "\n")
        .collect(Collectors.joining());
  }

  private static Line headlineWithTone(Verdict verdict) {
    Line.Tone tone =
        verdict.fails() ? Line.Tone.BAD : verdict.conforms() ? Line.Tone.GOOD : Line.Tone.DOUBTFUL;
    return new Line(tone, headline(verdict));
  }

  private static List<Line> besideTheFailures(Verdict verdict) {
    List<Line> lines = new ArrayList<>();
    for (Status status : List.of(Status.BROKEN, Status.DIFFERS)) {
      String tolerated =
          verdict.failed().stream()
              .filter(result -> result.status() == status && !result.fails())
              .map(result -> result.rule().id() + (result.known() ? " (known)" : ""))
              .collect(Collectors.joining(", "));
      if (!tolerated.isEmpty()) {
        lines.add(line(status, tolerated));
      }
    }
    for (Verdict.RuleResult result : verdict.rules()) {
      if (result.known() && result.status() == Status.HELD) {
        lines.add(
            line(
                Status.HELD,
                result.rule().id()
                    + " is listed as known to be broken, but it held; remove it from the list"));
      }
    }
    missingCapabilities(verdict).ifPresent(lines::add);
    for (Status status : List.of(Status.INCONCLUSIVE, Status.UNSUPPORTED)) {
      idsByReason(verdict, status)
          .forEach(
              (reason, ids) ->
                  lines.add(
                      line(
                          status,
                          (ids.size() > MOST_NAMED ? ids.size() + " rules" : String.join(", ", ids))
                              + " ("
                              + reason
                              + ")")));
    }
    for (Verdict.FixtureResult fixture : verdict.ownFixtures()) {
      if (!fixture.skipped().isEmpty()) {
        lines.add(line(Line.Tone.PLAIN, "skipped", fixture.id() + " (" + fixture.skipped() + ")"));
      }
    }
    verdict.notes().forEach(note -> lines.add(line(Line.Tone.PLAIN, "note", note)));
    return lines;
  }

  private static Optional<Line> missingCapabilities(Verdict verdict) {
    List<Verdict.RuleResult> results =
        verdict.rules().stream().filter(result -> !result.needs().isEmpty()).toList();
    String needs =
        results.stream()
            .flatMap(result -> result.needs().stream())
            .distinct()
            .collect(Collectors.joining(", "));
    String rules =
        results.size() == 1
            ? results.get(0).rule() + ", which needs "
            : results.size() + " rules, which need ";
    return Optional.of(line(Status.UNSUPPORTED, rules + needs)).filter(line -> !results.isEmpty());
  }

  private static Map<String, List<String>> idsByReason(Verdict verdict, Status status) {
    return verdict.rules().stream()
        .filter(result -> result.status() == status && result.needs().isEmpty())
        .collect(
            Collectors.groupingBy(
                Verdict.RuleResult::reason,
                LinkedHashMap::new,
                Collectors.mapping(result -> result.rule().id(), Collectors.toList())));
  }

  /** The outcome and the counts, on one line. */
  public static String headline(Verdict verdict) {
    String counts =
        Arrays.stream(Status.values())
            .filter(status -> !verdict.with(status).isEmpty())
            .map(
                status ->
                    verdict.with(status).size()
                        + " "
                        + (status == Status.DIFFERS && verdict.with(status).size() > 1
                            ? "differ"
                            : status))
            .collect(Collectors.joining(", "));
    return Escape.text(verdict.subject())
        + " "
        + outcome(verdict)
        + ". "
        + (counts.isEmpty() ? "" : "Rules: " + counts + ". ")
        + "Scenarios: "
        + verdict.scenarios()
        + ".";
  }

  /**
   * Returns the outcome in words that can follow the loop's name, such as "conforms" or "does not
   * conform".
   */
  public static String outcome(Verdict verdict) {
    if (!verdict.conforms()) {
      return verdict.fails()
          ? "does not conform"
          : verdict.isEmpty() ? "could not be checked" : "could not be checked in full";
    }
    return verdict.with(Status.BROKEN).isEmpty()
        ? "conforms"
        : "conforms, apart from its known faults";
  }

  private static Line line(Status status, String text) {
    Line.Tone tone =
        switch (status) {
          case BROKEN -> Line.Tone.BAD;
          case DIFFERS, INCONCLUSIVE -> Line.Tone.DOUBTFUL;
          case HELD, UNSUPPORTED -> Line.Tone.PLAIN;
        };
    return line(tone, status.toString(), text);
  }

  private static Line line(Line.Tone tone, String word, String text) {
    return new Line(tone, String.format(Locale.ROOT, "  %-13s %s", word, Escape.text(text)));
  }
}
