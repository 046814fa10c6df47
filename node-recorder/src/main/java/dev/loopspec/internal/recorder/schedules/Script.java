package dev.loopspec.internal.recorder.schedules;

import dev.loopspec.internal.fixtures.BadInputException;
import dev.loopspec.internal.fixtures.TextFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A user's script, with the arguments and input for each run of it.
 *
 * @param file the script
 * @param arguments the arguments that follow the script on the command line
 * @param input what the script gets if it reads standard input
 * @param mayChangeAnything whether the user allows the script to be run repeatedly even if its
 *     changes to files cannot be undone
 */
public record Script(
    Path file, List<String> arguments, StandardInput input, boolean mayChangeAnything) {
  private static final int LARGEST = 1 << 20;

  /**
   * Checks the file.
   *
   * @throws BadInputException if it cannot be read, or is too large
   */
  public Script {
    if (file.toFile().length() > LARGEST) {
      throw new BadInputException(file, "is larger than the limit of 1 MB for a script");
    }
    var unused = TextFiles.readScript(file);
  }

  /** A script with no arguments and no input. */
  public static Script of(Path file, boolean mayChangeAnything) {
    return new Script(file, List.of(), StandardInput.empty(), mayChangeAnything);
  }

  /**
   * Returns the script's path and arguments, which follow Node's own options on the command line.
   */
  List<String> words() {
    return Stream.concat(Stream.of(file.toAbsolutePath().toString()), arguments.stream()).toList();
  }
}
