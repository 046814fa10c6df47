package dev.loopspec.internal.conformance.spec;

import static java.util.Objects.requireNonNull;

import dev.loopspec.rules.Rule;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.Properties;

/**
 * Formats a rule of the spec as a quotation to paste into a code review.
 *
 * @param version the version of the spec
 * @param repository the web address of the repository, or the empty string
 * @param revision the commit or branch that was built
 */
public record Citation(String version, String repository, String revision) {
  /**
   * A citation with the version, repository and revision that were recorded when this jar was
   * built.
   */
  public static Citation ofThisBuild() {
    Properties build = new Properties();
    try (InputStream in = requireNonNull(Rule.class.getResourceAsStream("build.properties"))) {
      build.load(in);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
    return new Citation(
        build.getProperty("version", ""),
        build.getProperty("repository", ""),
        build.getProperty("revision", ""));
  }

  /**
   * Returns the link to the rule, if the repository's address is known. The dot in the rule's id is
   * removed, because GitHub's anchors have no dots.
   */
  public Optional<String> link(Rule rule) {
    return repository.isEmpty()
        ? Optional.empty()
        : Optional.of(
            repository.replaceFirst("(\\.git)?/*$", "")
                + "/blob/"
                + revision
                + "/spec/SPEC.md#"
                + rule.id().replace(".", ""));
  }

  /** Returns the rule as a Markdown quotation. Every line ends with a newline. */
  public String of(Rule rule) {
    return "> `"
        + rule.id()
        + "` (loopspec "
        + version
        + ")\n> "
        + Spec.of(rule).sentence()
        + "\n"
        + link(rule).map(link -> "> " + link + "\n").orElse("");
  }
}
