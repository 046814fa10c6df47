package dev.loopspec.internal.conformance.report.html;

import dev.loopspec.internal.conformance.text.Escape;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A piece of HTML. Text can get into it only by being escaped, so users' text can never become
 * markup.
 */
public final class Html {
  public static final Html NOTHING = new Html("");

  private final String markup;

  private Html(String markup) {
    this.markup = markup;
  }

  /**
   * Fills in each {@code %s} of a constant template. An {@code Html} value is inserted as it is,
   * and any other value is escaped.
   */
  public static Html of(String template, Object... values) {
    Object[] filled =
        Arrays.stream(values)
            .map(value -> value instanceof Html html ? html.markup : escaped(value.toString()))
            .toArray();
    return new Html(String.format(Locale.ROOT, template, filled));
  }

  /** Like {@link #of} if the condition holds, and otherwise empty. */
  public static Html when(boolean condition, String template, Object... values) {
    return condition ? of(template, values) : NOTHING;
  }

  public static Html join(Stream<Html> pieces) {
    return new Html(pieces.map(piece -> piece.markup).collect(Collectors.joining()));
  }

  /** Converts a sentence of the spec, in which code is between backticks. */
  public static Html prose(String markdown) {
    return new Html(escaped(markdown).replaceAll("`([^`]+)`", "<code>$1</code>"));
  }

  private static String escaped(String text) {
    return Escape.html(Escape.lines(text));
  }

  @Override
  public String toString() {
    return markup;
  }
}
