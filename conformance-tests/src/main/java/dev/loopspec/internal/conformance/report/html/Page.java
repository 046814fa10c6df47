package dev.loopspec.internal.conformance.report.html;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.fixtures.BadInputException;
import dev.loopspec.internal.fixtures.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;

/** The HTML around the content of every report. */
public final class Page {
  private static final Html STYLE = Html.of(resource("report.css").replace("%", "%%"));

  /**
   * The page's script, with LF line ends. A browser converts CRLF to LF before it hashes a script,
   * and its hash must match the one in the Content-Security-Policy.
   */
  private static final String SCRIPT = resource("report.js").replace("\r\n", "\n");

  private static final String SCRIPT_HASH = sha256(SCRIPT);
  private static final int LONGEST_HEAD = 1024;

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
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-%s'">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <title>loopspec: %s</title>
            <style>%s</style>
            <script type="module">%s</script>
            </head>
            <body><main>%s</main></body>
            </html>
            """,
            SCRIPT_HASH, title, STYLE, Html.of(SCRIPT.replace("%", "%%")), content);
    TextFiles.write(file, page.toString());
    return file.toAbsolutePath().normalize().toUri();
  }

  /**
   * Checks, before any work is done, that writing the page would not overwrite something valuable.
   *
   * @throws BadInputException if the file is one of the inputs, or is neither empty nor an earlier
   *     report of loopspec's
   */
  public static void requireReplaceable(Path file, List<Path> inputs) {
    if (!Files.isRegularFile(file)) {
      return;
    }
    try (InputStream in = Files.newInputStream(file)) {
      String start = new String(in.readNBytes(LONGEST_HEAD), StandardCharsets.UTF_8);
      boolean isInput = false;
      for (Path input : inputs) {
        isInput |= Files.exists(input) && Files.isSameFile(input, file);
      }
      if (isInput || !(start.isEmpty() || start.contains("<title>loopspec: "))) {
        throw new BadInputException(
            file,
            "is "
                + (isInput ? "an input of this command" : "not a report of loopspec's")
                + ", so it is not overwritten; give --report another name");
      }
    } catch (IOException error) {
      throw new BadInputException(file, "cannot be read: " + error.getMessage());
    }
  }

  /**
   * Returns a block of code. It can take the keyboard focus, so that it can be scrolled without a
   * mouse.
   */
  public static Html code(String name, String text) {
    return Html.of(
        "<pre tabindex=\"0\" role=\"group\" aria-label=\"%s\">%s</pre>\n",
        name, text.stripTrailing());
  }

  /** A block of code with line numbers. */
  public static Html numberedCode(String name, String text) {
    return Html.of(
        "<pre class=\"numbered\" tabindex=\"0\" role=\"group\" aria-label=\"%s\">%s</pre>\n",
        name,
        Html.join(text.stripTrailing().lines().map(line -> Html.of("<span>%s\n</span>", line))));
  }

  /** Returns a paragraph with the command that reproduces a failure or an output. */
  public static Html again(String command) {
    return Html.of(
        "<p class=\"again\"><span class=\"quiet\">To run it again:</span> <code>%s</code></p>\n",
        command);
  }

  private static String sha256(String text) {
    try {
      return Base64.getEncoder()
          .encodeToString(
              MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)));
    } catch (NoSuchAlgorithmException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  private static String resource(String name) {
    try (InputStream in = requireNonNull(Page.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }
}
