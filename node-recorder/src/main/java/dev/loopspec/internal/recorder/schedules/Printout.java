package dev.loopspec.internal.recorder.schedules;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What a run printed, and how it ended.
 *
 * @param terminal standard output and standard error, as a terminal shows them
 * @param stdout standard output alone
 * @param ending how it ended
 */
public record Printout(List<Line> terminal, List<Line> stdout, Ending ending) {
  /**
   * One line.
   *
   * @param text the line
   * @param run the index, in the order of execution, of the callback that printed the end of the
   *     line
   */
  public record Line(String text, int run) {}

  /**
   * For an uncaught error, Node prints the file and line, followed by this many lines: the source,
   * a row of carets, and a blank line.
   */
  static final int LINES_BELOW_A_PLACE = 3;

  private static final int LINES_OF_AN_ENDLESS_RUN = 20;
  private static final Pattern COLOUR = Pattern.compile("\\e\\[[0-9;?]*[A-Za-z]");
  private static final Pattern NO_MATTER =
      Pattern.compile(
          String.join(
              "|",
              " {4,}at (.*:\\d+:\\d+\\)?|.*\\((<anonymous>|native|index \\d+)\\)|<anonymous>)( \\{|,)?",
              "\\s+\\.\\.\\. \\d+ lines? matching cause stack trace \\.\\.\\.",
              "Node\\.js v\\d+\\.\\d+\\.\\d+"));
  private static final Pattern PLACE = Pattern.compile("\\S.*:\\d+");
  private static final Pattern CARETS = Pattern.compile("\\s*\\^+");
  private static final Pattern PROCESS_ID = Pattern.compile("^\\(node:\\d+\\)");

  /** Splits a text into lines, when it is not known which callback printed each. */
  public static List<Line> linesOf(String text) {
    return text.lines().map(line -> new Line(line, Integer.MAX_VALUE)).toList();
  }

  /** A text without the escape sequences that colour it on a terminal. */
  public static String withoutColours(String text) {
    return COLOUR.matcher(text).replaceAll("");
  }

  /** The texts of some lines. */
  public static List<String> texts(List<Line> lines) {
    return lines.stream().map(Line::text).toList();
  }

  /**
   * Normalises lines for comparison. It removes colours, trailing spaces, blank lines, stack
   * frames, and the line of source that Node shows above a stack.
   */
  public static List<Line> essence(List<Line> lines) {
    return withoutStacks(lines).stream().filter(line -> !line.text.isEmpty()).toList();
  }

  private static List<Line> withoutStacks(List<Line> lines) {
    List<Line> kept = new ArrayList<>();
    for (Line line : lines) {
      String text = withoutColours(line.text).stripTrailing();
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

  /** The normalised lines that a terminal would show. */
  List<String> onTerminal() {
    return texts(essence(terminal));
  }

  /** The normalised lines of standard output. */
  List<String> onStdout() {
    return texts(essence(stdout));
  }

  /**
   * Returns the lines with their numbers and dates masked. Blank lines are kept, unless the run
   * crashed. After a crash they are dropped, because the blank lines in Node's crash report depend
   * on which code the error passed through.
   */
  List<String> layout() {
    return Template.shape(ending.status() == 0 ? texts(withoutStacks(terminal)) : onTerminal());
  }

  /**
   * Shortens the output of a run that never ends. Such runs are stopped at different points, and
   * should count as one outcome if they begin alike.
   */
  Printout shortenedIfEndless() {
    UnaryOperator<List<Line>> start =
        lines -> lines.stream().limit(LINES_OF_AN_ENDLESS_RUN).toList();
    return ending.equals(Ending.RUNS_ON)
        ? new Printout(start.apply(terminal), start.apply(stdout), ending)
        : this;
  }

  /**
   * Merges the first {@code count} streams into lines, in the order in which their pieces were
   * written. A count of 1 gives standard output alone, and 2 adds standard error.
   */
  static List<Line> merge(JsonNode written, byte[][] streams, int count) {
    List<Line> lines = new ArrayList<>();
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    int[] taken = new int[count];
    List<int[]> pieces = new ArrayList<>();
    for (JsonNode piece : written) {
      int run = piece.path("run").asInt();
      pieces.add(
          new int[] {
            piece.path("stream").asInt() - 1,
            piece.path("to").asInt(),
            run < 0 ? Integer.MAX_VALUE : run
          });
    }
    IntStream.range(0, count)
        .forEach(stream -> pieces.add(new int[] {stream, Integer.MAX_VALUE, Integer.MAX_VALUE}));
    for (int[] piece : pieces) {
      int stream = piece[0];
      while (stream < count && taken[stream] < Math.min(piece[1], streams[stream].length)) {
        byte next = streams[stream][taken[stream]++];
        line.write(next);
        if (next == '\n') {
          line.toString(StandardCharsets.UTF_8)
              .lines()
              .forEach(text -> lines.add(new Line(text, piece[2])));
          line.reset();
        }
      }
    }
    lines.addAll(linesOf(line.toString(StandardCharsets.UTF_8)));
    return lines;
  }
}
