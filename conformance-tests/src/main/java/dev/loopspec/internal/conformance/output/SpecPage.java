package dev.loopspec.internal.conformance.output;

import dev.loopspec.internal.conformance.spec.Spec;
import java.util.List;
import java.util.Locale;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.Heading;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.jspecify.annotations.Nullable;

/** The spec as one HTML page. */
final class SpecPage {
  private static final List<Extension> TABLES = List.of(TablesExtension.create());
  private static final String HEAD =
      """
      <!doctype html>
      <html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>loopspec: the rules</title>
      <style>:root{color-scheme:light dark}body{font:16px/1.5 system-ui,sans-serif;max-width:52rem;margin:2rem auto;padding:0 1rem}
      pre{background:#8882;padding:.7rem;overflow:auto}h3{font-family:monospace;margin-top:2rem}:target{background:#fc04}</style>
      """;

  private SpecPage() {}

  /**
   * Converts the target of a link in the spec to an anchor of this page. The spec uses GitHub's
   * anchors, which omit the dot in a rule's id, while this page keeps the dot. Returns null for a
   * link to another file, so that the link is removed: the repository's files are not saved with
   * this page.
   */
  private static @Nullable String targetOnThisPage(String target) {
    return Spec.rules().stream()
        .map(text -> "#" + text.rule().id())
        .filter(anchor -> anchor.replace(".", "").equals(target))
        .findFirst()
        .orElse(target.startsWith("#") ? target : null);
  }

  static String html() {
    HtmlRenderer renderer =
        HtmlRenderer.builder()
            .extensions(TABLES)
            .attributeProviderFactory(
                context ->
                    (node, tag, attributes) -> {
                      if (node instanceof Heading && node.getFirstChild() instanceof Text title) {
                        attributes.put(
                            "id", title.getLiteral().toLowerCase(Locale.ROOT).replace(' ', '-'));
                      }
                      attributes.computeIfPresent(
                          "href", (name, target) -> targetOnThisPage(target));
                    })
            .build();
    return HEAD
        + renderer.render(Parser.builder().extensions(TABLES).build().parse(Spec.markdown()))
        + "</html>\n";
  }
}
