package dev.loopspec.internal.conformance.spec;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.fixtures.StoredFixture;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.rules.Rule;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Node;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/** The text of the spec's rules. It is parsed from SPEC.md, the same file that people read. */
public final class Spec {
  /**
   * One rule as the spec words it.
   *
   * @param rule the rule
   * @param sentence the requirement, in one sentence or a few
   * @param whatYouSee for a SHOULD or MAY rule, the effect that a program can observe; otherwise
   *     empty
   * @param why why the rule matters to a program
   * @param usualCause the mistake that usually makes a loop break the rule, or the empty string
   * @param example the script of one of the rule's fixtures, followed by comments with what Node
   *     prints
   * @param source where the rule is implemented in the source code of Node or libuv
   */
  public record Text(
      Rule rule,
      String sentence,
      String whatYouSee,
      String why,
      String usualCause,
      String example,
      String source) {
    /** Whether a fixture is the one that the spec shows as this rule's example. */
    public boolean hasAsExample(StoredFixture fixture) {
      return fixture.rule().equals(Optional.of(rule))
          && example.startsWith(fixture.script() + "// Node prints: ");
    }
  }

  private static final String MARKDOWN = load();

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
    try (InputStream in = requireNonNull(Rule.class.getResourceAsStream("SPEC.md"))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  /**
   * Parses the rules. In the Markdown, each rule consists of a level-3 heading with its id, a
   * paragraph with the requirement, a code block with the example, and a list of notes.
   */
  private static Map<Rule, Text> parse() {
    Map<Rule, Text> texts = new LinkedHashMap<>();
    Node spec =
        Parser.builder()
            .includeSourceSpans(IncludeSourceSpans.BLOCKS_AND_INLINES)
            .build()
            .parse(MARKDOWN);
    for (Node block = spec.getFirstChild(); block != null; block = block.getNext()) {
      if (block instanceof Heading heading && heading.getLevel() == 3) {
        Rule rule = Rulebook.byId(sourceOf(heading.getFirstChild()));
        FencedCodeBlock example = (FencedCodeBlock) heading.getNext().getNext();
        Node notes = example.getNext();
        texts.put(
            rule,
            new Text(
                rule,
                sourceOf(heading.getNext()),
                note(notes, "What you see: "),
                note(notes, "Why: "),
                note(notes, "Usual cause: "),
                example.getLiteral(),
                note(notes, "Source: ")));
      }
    }
    return texts;
  }

  /**
   * Returns the Markdown source of a node of the syntax tree, on one line and without its links.
   */
  private static String sourceOf(Node node) {
    return node.getSourceSpans().stream()
        .map(
            span ->
                MARKDOWN.substring(span.getInputIndex(), span.getInputIndex() + span.getLength()))
        .collect(Collectors.joining(" "))
        .replaceFirst(" \\[Fixtures]\\(.*", "")
        .replaceAll("\\[([^]]+)](\\[[^]]+])?", "$1");
  }

  private static String note(Node list, String start) {
    return Stream.iterate(list.getFirstChild(), Objects::nonNull, Node::getNext)
        .map(item -> sourceOf(item.getFirstChild()))
        .filter(note -> note.startsWith(start))
        .findFirst()
        .map(note -> note.substring(start.length()))
        .orElse("");
  }
}
