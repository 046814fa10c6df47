package dev.loopspec.internal.recorder.schedules;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a run printed, and how it ended.
 *
 * @param terminal standard output and standard error, as a terminal shows them
 * @param stdout standard output alone
 * @param exit the exit status
 */
public record Printout(List<Line> terminal, List<Line> stdout, int exit) {
  /**
   * One line.
   *
   * @param text the line
   * @param run the rank of the callback's run that printed its end
   */
  public record Line(String text, int run) {}

  private static final Pattern COLOUR = Pattern.compile("\\e\\[[0-9;?]*[A-Za-z]");
  private static final Pattern NO_MATTER =
      Pattern.compile(
          "\\s*|\\s+(at .*|\\.\\.\\. \\d+ lines? matching cause stack trace \\.\\.\\.)|Node\\.js v\\d+\\.\\d+\\.\\d+");
  private static final Pattern PLACE = Pattern.compile("\\S.*:\\d+");
  private static final Pattern CARETS = Pattern.compile("\\s*\\^+");
  private static final Pattern PROCESS_ID = Pattern.compile("^\\(node:\\d+\\)");

  /** The lines of a text whose printers are not known. */
  public static List<Line> linesOf(String text) {
    return text.lines().map(line -> new Line(line, Integer.MAX_VALUE)).toList();
  }

  /** The texts of some lines. */
  public static List<String> texts(List<Line> lines) {
    return lines.stream().map(Line::text).toList();
  }

  /**
   * What is compared of some lines: not their colours or the spaces at their ends, nor blank lines,
   * the frames of a stack, or the piece of source that Node shows above one.
   */
  public static List<Line> essence(List<Line> lines) {
    List<Line> kept = new ArrayList<>();
    for (Line line : lines) {
      String text = COLOUR.matcher(line.text).replaceAll("").stripTrailing();
      if (CARETS.matcher(text).matches()
          && kept.size() >= 2
          && PLACE.matcher(kept.get(kept.size() - 2).text).matches()) {
        kept.subList(kept.size() - 2, kept.size()).clear();
      } else if (!NO_MATTER.matcher(text).matches()) {
        kept.add(new Line(PROCESS_ID.matcher(text).replaceFirst("(node)"), line.run));
      }
    }
    return kept;
  }

  /** Equal for two runs just if they count as one outcome. */
  List<String> key() {
    return Stream.concat(Stream.of(String.valueOf(exit)), texts(essence(terminal)).stream())
        .toList();
  }
}
