package dev.loopspec.internal.conformance.report.html;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.fixtures.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** What every report has around its content. */
public final class Page {
  private static final Html STYLE = Html.of(resource("report.css").replace("%", "%%"));

  private Page() {}

  /** Writes the page, and returns the link to it. */
  public static URI write(Path file, String title, Html content) {
    Html page =
        Html.of(
            """
            <!doctype html>
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <title>loopspec: %s</title>
            <style>%s</style>
            </head>
            <body><main>%s</main></body>
            </html>
            """,
            title, STYLE, content);
    TextFiles.write(file, page.toString());
    return file.toAbsolutePath().normalize().toUri();
  }

  /** A block of code, which the keyboard can reach in order to scroll it. */
  public static Html code(String name, String text) {
    return Html.of(
        "<pre tabindex=\"0\" role=\"group\" aria-label=\"%s\">%s</pre>\n",
        name, text.stripTrailing());
  }

  private static String resource(String name) {
    try (InputStream in = requireNonNull(Page.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }
}
