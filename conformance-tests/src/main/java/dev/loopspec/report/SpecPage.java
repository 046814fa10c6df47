package dev.loopspec.report;

import dev.loopspec.rules.Spec;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The spec as one HTML page. It knows only the Markdown that the spec itself uses. */
final class SpecPage {
  private static final Pattern BLOCK =
      Pattern.compile("```\\w*\\n(.*?)```|(.+?)(?:\\n\\n+|\\z)|\\n+", Pattern.DOTALL);
  private static final String HEAD =
      """
      <!doctype html>
      <html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>loopspec: the rules</title>
      <style>:root{color-scheme:light dark}body{font:16px/1.5 system-ui,sans-serif;max-width:52rem;margin:2rem auto;padding:0 1rem}
      pre{background:#8882;padding:.7rem;overflow:auto}h3{font-family:monospace;margin-top:2rem}:target{background:#fc04}</style>
      """;

  private SpecPage() {}

  static String html() {
    StringBuilder page = new StringBuilder(HEAD);
    for (Matcher block = BLOCK.matcher(Spec.markdown().replace("```\n\n", "```")); block.find(); ) {
      if (block.group(1) != null) {
        page.append("<pre>").append(Plain.html(block.group(1))).append("</pre>\n");
      } else if (block.group(2) != null) {
        page.append(paragraph(block.group(2).strip())).append('\n');
      }
    }
    return page.append("</html>\n").toString();
  }

  private static String paragraph(String text) {
    int level = text.length() - text.replaceFirst("^#+", "").length();
    if (level > 0) {
      String title = Plain.html(text.substring(level).strip());
      return "<h" + level + " id=\"" + title + "\">" + title + "</h" + level + ">";
    }
    String inline =
        Plain.html(text)
            .replaceAll("`([^`]+)`", "<code>$1</code>")
            .replaceAll("\\*\\*([^*]+)\\*\\*", "<b>$1</b>")
            .replaceAll("\\[([^]]+)]\\([^)]+\\)", "$1");
    return text.startsWith("- ")
        ? "<ul>" + inline.replaceAll("(?m)^- ", "<li>") + "</ul>"
        : "<p>" + inline + "</p>";
  }
}
