package dev.loopspec.cli.explain;

import dev.loopspec.internal.conformance.text.Line;
import dev.loopspec.internal.fixtures.ScenarioJson;
import dev.loopspec.internal.recorder.schedules.Ending;
import dev.loopspec.oracle.Order;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Formats an answer of {@code explain} as text. */
final class AnswerText {
  static final int MOST_IN_FULL = 20;
  private static final int MOST_WITH_BOTH_RUNS = 4;
  private static final int MOST_LINES = 200;

  private AnswerText() {}

  static List<Line> of(Answer answer, boolean isList) {
    List<Listed> outputs = answer.outputs();
    List<Line> lines = new ArrayList<>(Line.headed(answer.tone(), answer.finding()));
    for (int index = 0; index < Math.min(outputs.size(), MOST_IN_FULL); index++) {
      Listed output = outputs.get(index);
      if (isList) {
        lines.add(new Line(Line.Tone.PLAIN, ""));
        lines.addAll(
            Line.headed(Line.Tone.HEADING, "Output " + (index + 1) + ": " + note(output, outputs)));
      }
      boolean hasRoom = index < MOST_WITH_BOTH_RUNS;
      String race =
          output
              .race()
              .map(one -> "\n" + (hasRoom ? one.inFull() : one.sentences() + "\n") + "\n")
              .orElse("");
      String again = output.command().isEmpty() ? "" : "Again: " + output.command();
      lines.addAll(Line.headed(Line.Tone.PLAIN, (table(output) + race + again).stripTrailing()));
    }
    if (outputs.size() > MOST_IN_FULL) {
      lines.addAll(
          Line.headed(
              Line.Tone.PLAIN,
              "\n" + (outputs.size() - MOST_IN_FULL) + " more are listed with --json."));
    }
    return lines;
  }

  /**
   * Returns the sentence that introduces an output. It says how the script ends, which delays are
   * needed to get this output, and how often real Node printed it.
   */
  static String note(Listed output, List<Listed> all) {
    boolean someFail =
        all.stream().flatMap(one -> one.ending().stream()).anyMatch(ending -> !ending.passes());
    boolean hasSeveralRuntimes =
        all.stream().flatMap(one -> one.runtimes().stream()).distinct().count() > 1;
    Listed.Seen seen = output.seen();
    String note =
        Stream.of(
                output.ending().filter(ending -> someFail).map(AnswerText::inWords).orElse(""),
                output.needsInWords(),
                seen.outOf() > 0
                    ? "printed in " + seen.times() + " of " + seen.outOf() + " " + seen.runs()
                    : "",
                hasSeveralRuntimes ? "on " + String.join(" and ", output.runtimes()) : "",
                output.varies() ? "its numbers vary from run to run" : "")
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining("; "));
    return note + (note.isEmpty() ? "" : ".");
  }

  private static String inWords(Ending ending) {
    return switch (ending.kind()) {
      case EXITS -> ending.passes() ? "passes" : "fails with exit status " + ending.status();
      case HANGS -> "hangs, waiting for something that cannot come";
      case RUNS_ON -> "does not end, and was stopped (its first lines are shown)";
    };
  }

  /**
   * Returns a table of the printed lines. Each row has the iteration ("turn") of the event loop,
   * the phase, and the rule that made the callback run at that point. Those three columns are blank
   * for a line that no callback printed, such as a warning from Node.
   */
  private static String table(Listed output) {
    List<String> lines = output.lines();
    if (lines.isEmpty()) {
      return "  (nothing)\n";
    }
    List<String> placed = output.order().map(Order::lines).orElse(List.of());
    List<Order.Run> printers = output.order().map(Order::printers).orElse(List.of());
    StringBuilder out =
        new StringBuilder(placed.isEmpty() ? "" : row("turn", "phase", "rule", "printed"));
    int next = 0;
    for (String line : lines.subList(0, Math.min(lines.size(), MOST_LINES))) {
      if (next < placed.size() && placed.get(next).equals(line)) {
        Order.Run run = printers.get(next++);
        out.append(
            row(
                run.turn() == 0 ? "-" : String.valueOf(run.turn()),
                ScenarioJson.nameOf(run.phase()),
                run.rule().id(),
                line));
      } else {
        out.append(placed.isEmpty() ? "  " + line + "\n" : row("", "", "", line));
      }
    }
    return out
        + (lines.size() > MOST_LINES
            ? "  ... and " + (lines.size() - MOST_LINES) + " more lines\n"
            : "");
  }

  private static String row(String turn, String phase, String rule, String line) {
    return String.format(Locale.ROOT, "  %4s  %-11s  %-28s  %s\n", turn, phase, rule, line);
  }
}
