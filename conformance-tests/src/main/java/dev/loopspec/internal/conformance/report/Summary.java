package dev.loopspec.internal.conformance.report;

import dev.loopspec.internal.conformance.text.Escape;
import dev.loopspec.internal.conformance.verdict.Status;
import dev.loopspec.internal.conformance.verdict.Verdict;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A verdict in a few lines. */
public final class Summary {
  private static final int MOST_NAMED = 8;

  private Summary() {}

  /** The counts, then each thing that needs attention, with a line end after each line. */
  public static String of(Verdict verdict) {
    StringBuilder out = new StringBuilder(headline(verdict)).append('\n');
    verdict
        .failed()
        .forEach(
            result ->
                out.append(
                    line(
                        result.status().toString(),
                        result.rule().id() + (result.known() ? " (known)" : ""))));
    for (Verdict.RuleResult result : verdict.rules()) {
      if (result.known() && result.status() == Status.HELD) {
        out.append(
            line(
                "held",
                result.rule().id()
                    + " is listed as known to be broken, but it held: take it off the list"));
      }
    }
    for (Status status : List.of(Status.INCONCLUSIVE, Status.UNSUPPORTED)) {
      verdict.rules().stream()
          .filter(result -> result.status() == status)
          .collect(
              Collectors.groupingBy(
                  Verdict.RuleResult::reason,
                  LinkedHashMap::new,
                  Collectors.mapping(result -> result.rule().id(), Collectors.toList())))
          .forEach(
              (reason, ids) ->
                  out.append(
                      line(
                          status.toString(),
                          (ids.size() > MOST_NAMED ? ids.size() + " rules" : String.join(", ", ids))
                              + " ("
                              + reason
                              + ")")));
    }
    verdict.ownFixtures().stream()
        .filter(fixture -> !fixture.skipped().isEmpty())
        .forEach(
            fixture -> out.append(line("skipped", fixture.id() + " (" + fixture.skipped() + ")")));
    verdict.faults().forEach(fault -> out.append(line("fault", fault)));
    ReachText.of(verdict.reach()).forEach(far -> out.append(line("reached", far)));
    verdict.notes().forEach(note -> out.append(line("note", note)));
    return out.toString();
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

  private static String line(String status, String text) {
    return String.format(Locale.ROOT, "  %-13s %s\n", status, Escape.text(text));
  }
}
