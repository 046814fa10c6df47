package dev.loopspec.internal.conformance.text;

import java.util.ArrayList;
import java.util.List;

/**
 * A line of a result, with what it means for the user, so that a terminal can colour it.
 *
 * @param tone what it means
 * @param text the line, with no line end
 */
public record Line(Tone tone, String text) {
  /** What a line means for the user. */
  public enum Tone {
    PLAIN,
    HEADING,
    GOOD,
    DOUBTFUL,
    BAD
  }

  /** The lines of a text, of which the first has the given tone. */
  public static List<Line> headed(Tone tone, String text) {
    List<Line> lines = new ArrayList<>();
    text.lines().forEach(line -> lines.add(new Line(lines.isEmpty() ? tone : Tone.PLAIN, line)));
    return lines;
  }
}
