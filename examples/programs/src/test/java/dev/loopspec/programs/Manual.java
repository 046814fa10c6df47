package dev.loopspec.programs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The reference loop's page of the manual. */
final class Manual {
  private Manual() {}

  /** The lines of each fenced block in this language. */
  static List<List<String>> blocks(String language) throws IOException {
    return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
        .matcher(Files.readString(Path.of("../../docs/reference-loop.md")))
        .results()
        .map(block -> block.group(1).lines().toList())
        .toList();
  }
}
