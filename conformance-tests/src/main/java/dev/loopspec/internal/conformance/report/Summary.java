package dev.loopspec.internal.conformance.report;

import dev.loopspec.internal.conformance.text.Escape;
import dev.loopspec.internal.conformance.text.Line;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** A verdict in a few lines. */
public final class Summary {
  private static final int MOST_NAMED = 8;

  private Summary() {}

  /** The summary as text, with a line end after each line. */
  public static String of(Verdict verdict) {
    return lines(verdict).stream().map(line -> line.text() + "\n").collect(Collectors.joining());
  }

  /** The counts, and then each thing that needs attention. */
  public static List<Line> lines(Verdict verdict) {
    Line.Tone tone =
        verdict.fails() ? Line.Tone.BAD : verdict.conforms() ? Line.Tone.GOOD : Line.Tone.DOUBTFUL;
    List<Line> lines = new ArrayList<>(List.of(new Line(tone, headline(verdict))));
    for (Verdict.RuleResult result : verdict.failed()) {
      lines.add(
          line(
              result.status(),
              result.rule().id()
                  + (result.known() ? " (known)" : "")
                  + result.followsFrom().map(cause -> " (follows from " + cause + ")").orElse("")));
    }
    for (Verdict.RuleResult result : verdict.rules()) {
      if (result.known() && result.status() == Status.HELD) {
        lines.add(
            line(
                Status.HELD,
                result.rule().id()
                    + " is listed as known to be broken, but it held: take it off the list"));
      }
    }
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
    verdict.faults().forEach(fault -> lines.add(line(Line.Tone.BAD, "fault", fault)));
    ReachText.of(verdict.reach()).forEach(far -> lines.add(line(Line.Tone.PLAIN, "reached", far)));
    verdict.notes().forEach(note -> lines.add(line(Line.Tone.PLAIN, "note", note)));
    return lines;
  }

  private static Map<String, List<String>> idsByReason(Verdict verdict, Status status) {
    return verdict.rules().stream()
        .filter(result -> result.status() == status)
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

  /** What follows the subject's name, such as "conforms". */
  public static String outcome(Verdict verdict) {
    if (!verdict.conforms()) {
      return verdict.fails()
          ? "does not conform"
          : verdict.isEmpty() ? "could not be checked" : "could not be checked in full";
    }
    return verdict.with(Status.BROKEN).isEmpty() ? "conforms" : "conforms but for its known faults";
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
