package dev.loopspec.internal.conformance.text;

import java.util.ArrayList;
import java.util.List;

/**
 * A line of output with a tone, such as good or bad news, from which a terminal chooses its colour.
 *
 * @param tone the kind of news that the line brings
 * @param text the line, with no newline at its end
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

  /** Splits a text into lines. The first line gets the given tone, and the others are plain. */
  public static List<Line> headed(Tone tone, String text) {
    List<Line> lines = new ArrayList<>();
    text.lines().forEach(line -> lines.add(new Line(lines.isEmpty() ? tone : Tone.PLAIN, line)));
    return lines;
  }
}
