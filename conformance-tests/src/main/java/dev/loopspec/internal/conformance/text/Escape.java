package dev.loopspec.internal.conformance.text;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Escapes users' text, so that a terminal or a browser shows it and does not act on it. */
public final class Escape {
  private static final Pattern CONTROL =
      Pattern.compile("[\\p{Cc}\\u2028\\u2029\\u202a-\\u202e\\u2066-\\u2069&&[^\\t]]");

  private Escape() {}

  /**
   * Returns the text on one line. Line breaks and other control characters that a terminal would
   * act on are written as Unicode escapes.
   */
  public static String text(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    String.format(Locale.ROOT, "\\u%04x", (int) found.group().charAt(0))));
  }

  /** Like {@link #text}, but keeps the line breaks. */
  public static String lines(String text) {
    return text.lines().map(Escape::text).collect(Collectors.joining("\n"));
  }

  /** Escapes the text for use as the content of an HTML element or attribute. */
  public static String html(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;")
        .replace("'", "&#39;");
  }
}
