package dev.loopspec.rules;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text of the spec, read from the Markdown that people read. */
public final class Spec {
  /**
   * One rule as the spec words it.
   *
   * @param rule the rule
   * @param sentence the sentence that binds
   * @param why why it matters to a program
   * @param usualCause what a loop that breaks it has usually done, or nothing
   * @param example the script of its first fixture
   * @param source where Node or libuv does it
   */
  public record Text(
      Rule rule, String sentence, String why, String usualCause, String example, String source) {}

  private static final String MARKDOWN = load();
  private static final Pattern SECTION =
      Pattern.compile(
          "^### (\\S+)\\n\\n(.+?)\\n\\n```js\\n(.+?)```\\n\\n(.+?)(?=\\n\\n#|\\z)",
          Pattern.DOTALL | Pattern.MULTILINE);
  private static final Map<Rule, Text> TEXTS = parse();

  private Spec() {}

  /** The whole spec. */
  public static String markdown() {
    return MARKDOWN;
  }

  /** Every rule, in the order of the spec. */
  public static List<Text> rules() {
    return List.copyOf(TEXTS.values());
  }

  /** The text of one rule. */
  public static Text of(Rule rule) {
    return requireNonNull(TEXTS.get(rule), rule.id());
  }

  private static String load() {
    try (InputStream in = requireNonNull(Spec.class.getResourceAsStream("SPEC.md"))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  private static Map<Rule, Text> parse() {
    Map<Rule, Text> texts = new LinkedHashMap<>();
    for (Matcher section = SECTION.matcher(MARKDOWN); section.find(); ) {
      Rule rule = Rule.byId(section.group(1));
      String notes = section.group(4);
      texts.put(
          rule,
          new Text(
              rule,
              section.group(2).replace('\n', ' '),
              note(notes, "Why"),
              note(notes, "Usual cause"),
              section.group(3),
              note(notes, "Source")));
    }
    return texts;
  }

  private static String note(String notes, String name) {
    String start = "- " + name + ": ";
    return notes
        .lines()
        .filter(line -> line.startsWith(start))
        .findFirst()
        .map(line -> line.substring(start.length()))
        .orElse("");
  }
}
