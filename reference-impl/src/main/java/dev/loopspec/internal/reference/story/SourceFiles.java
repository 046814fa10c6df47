package dev.loopspec.internal.reference.story;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Reads the user's source, in order to quote from it. */
final class SourceFiles {
  private static final long LARGEST = 4 << 20;
  private static final Path JAVA_SOURCES = Path.of("src");

  private SourceFiles() {}

  /**
   * The lines of a file. Returns an empty list if the file cannot be read, so the report simply
   * quotes nothing from it.
   */
  static List<String> linesOf(String name) {
    try {
      List<Path> found = name.endsWith(".java") ? javaFilesNamed(name) : List.of(Path.of(name));
      return found.size() == 1
              && Files.isRegularFile(found.get(0))
              && Files.size(found.get(0)) <= LARGEST
          ? new String(Files.readAllBytes(found.get(0)), StandardCharsets.UTF_8)
              .replace("\uFEFF", "")
              .lines()
              .toList()
          : List.of();
    } catch (IOException | UncheckedIOException | InvalidPathException unreadable) {
      return List.of();
    }
  }

  /**
   * Searches {@code src} for files with this name. The search is needed because a Java stack frame
   * gives only the name of its file, without the folder.
   */
  private static List<Path> javaFilesNamed(String name) throws IOException {
    try (Stream<Path> files = Files.walk(JAVA_SOURCES)) {
      return files.filter(file -> file.endsWith(name)).toList();
    }
  }
}
