package dev.loopspec.internal.reference.story;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Turns the {@link Story} of a race condition into sentences, table rows and quoted source lines,
 * for a terminal or a web page.
 *
 * <p>A story compares two runs. Operation A comes first in the usual run, and operation B overtakes
 * it in the other run.
 */
public final class Narration {
  private static final int MOST_ROWS = 10;
  private static final int LONGEST_SOURCE_LINE = 140;
  private static final Row GAP = new Row("", "...");

  /**
   * One row in the list of a run's operations.
   *
   * @param mark "A", "B" or the empty string
   */
  public record Row(String mark, String text) {}

  /**
   * A quoted line of the user's source code.
   *
   * @param marks "A", "B", "A B" or the empty string
   */
  public record Code(int number, String marks, String text) {}

  private final Story story;
  private final List<Operation.Call> calls;
  private final boolean hasOneFile;

  /** Creates the narration of a story. */
  public Narration(Story story) {
    this.story = story;
    this.calls =
        Stream.of(story.usual(), story.other()).flatMap(Narration::callsOf).distinct().toList();
    this.hasOneFile =
        calls.stream().flatMap(Narration::linesOf).map(SourceLine::file).distinct().count() == 1;
  }

  private static Stream<Operation.Call> callsOf(Story.Side side) {
    return side.operations().stream().map(Operation::call).distinct();
  }

  private static Stream<SourceLine> linesOf(Operation.Call call) {
    return Stream.concat(call.at().stream(), call.from().stream());
  }

  /** Two sentences that name A and B, and give their order in each run. */
  public String sentences() {
    String a = "[A] " + label(story.a());
    String b = "[B] " + label(story.b());
    Story.Side usual = story.usual();
    Story.Side other = story.other();
    return "In "
        + other.title()
        + ", "
        + (other.a() == Story.ABSENT
            ? b + " happens, but " + a + " never does"
            : a + " comes after " + b)
        + ".\nIn "
        + usual.title()
        + ", "
        + (usual.b() == Story.ABSENT ? "A happens, and B does not." : "A comes before B.");
  }

  private String label(Operation operation) {
    Operation.Call call = operation.call();
    String lines = linesOf(call).map(this::nameOf).collect(Collectors.joining(", from "));
    return (operation.part() + " " + call.name()).strip()
        + numberOf(call)
        + (lines.isEmpty() ? "" : " (" + lines + ")");
  }

  private String nameOf(SourceLine line) {
    return hasOneFile ? "line " + line.number() : line.toString();
  }

  /**
   * Returns a suffix such as " #2" if one run has several calls with this name and source line.
   * Otherwise returns the empty string.
   */
  private String numberOf(Operation.Call call) {
    boolean isAmbiguous =
        Stream.of(story.usual(), story.other())
            .anyMatch(side -> callsOf(side).filter(call::looksLike).count() > 1);
    return isAmbiguous
        ? " #" + (calls.stream().filter(call::looksLike).toList().indexOf(call) + 1)
        : "";
  }

  /**
   * The rows for A, B and the operations near them in one run. A "..." row replaces the operations
   * that are left out.
   */
  public List<Row> rows(Story.Side side) {
    int first = side.marked().min().orElseThrow();
    int last = side.marked().max().orElseThrow();
    List<Row> rows = new ArrayList<>();
    for (int index = 0; index < side.operations().size(); index++) {
      boolean isBetween = index > first && index < last && last - first < MOST_ROWS;
      if (isBetween || Math.abs(index - first) <= 1 || Math.abs(index - last) <= 1) {
        Operation operation = side.operations().get(index);
        String note = operation.note().isEmpty() ? "" : ": " + operation.note();
        rows.add(new Row(side.markOf(index), label(operation) + note));
      } else if (rows.isEmpty() || !rows.get(rows.size() - 1).equals(GAP)) {
        rows.add(GAP);
      }
    }
    return rows;
  }

  /**
   * The source lines of A and B, grouped by file. A file that cannot be read is left out.
   *
   * @param around how many lines to show before and after each line of A or B
   */
  public Map<String, List<Code>> source(int around) {
    List<SourceLine> ofA = linesOf(story.a().call()).toList();
    List<SourceLine> ofB = linesOf(story.b().call()).toList();
    Map<String, List<Code>> byFile = new LinkedHashMap<>();
    for (String file :
        Stream.concat(ofA.stream(), ofB.stream()).map(SourceLine::file).distinct().toList()) {
      List<String> text = SourceFiles.linesOf(file);
      for (int number = 1; number <= text.size(); number++) {
        SourceLine line = new SourceLine(file, number);
        if (Stream.concat(ofA.stream(), ofB.stream())
            .anyMatch(
                marked ->
                    marked.file().equals(file)
                        && Math.abs(marked.number() - line.number()) <= around)) {
          String marks =
              ((ofA.contains(line) ? "A " : "") + (ofB.contains(line) ? "B" : "")).strip();
          byFile
              .computeIfAbsent(file, name -> new ArrayList<>())
              .add(new Code(number, marks, shortened(text.get(number - 1))));
        }
      }
    }
    return byFile;
  }

  private static String shortened(String line) {
    return line.length() <= LONGEST_SOURCE_LINE
        ? line
        : line.substring(0, LONGEST_SOURCE_LINE) + "...";
  }

  /**
   * The whole report as plain text: the sentences, the two runs side by side, and the marked source
   * lines. The text ends with a newline.
   */
  public String asText() {
    List<String> left = column(story.usual());
    List<String> right = column(story.other());
    int width = left.stream().mapToInt(String::length).max().orElseThrow();
    StringBuilder text = new StringBuilder(sentences()).append("\n\n");
    for (int row = 0; row < Math.max(left.size(), right.size()); row++) {
      String both =
          String.format(
              "  %-" + width + "s  | %s",
              row < left.size() ? left.get(row) : "",
              row < right.size() ? right.get(row) : "");
      text.append(both.stripTrailing()).append('\n');
    }
    source(0)
        .forEach(
            (file, lines) -> {
              text.append("\n  ").append(file).append('\n');
              lines.forEach(
                  line ->
                      text.append(
                          String.format(
                              Locale.ROOT,
                              "  %-3s %4d | %s\n",
                              line.marks,
                              line.number,
                              line.text.strip())));
            });
    return text.toString();
  }

  private List<String> column(Story.Side side) {
    return Stream.concat(
            Stream.of("   " + side.title()),
            rows(side).stream().map(row -> String.format("%-2s %s", row.mark, row.text)))
        .toList();
  }
}
