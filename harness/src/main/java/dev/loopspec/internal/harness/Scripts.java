package dev.loopspec.internal.harness;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Runs unmodified JavaScript files on the engine or runtime that is being checked (the subject).
 */
public interface Scripts {
  /** The ways in which a script's run ends. */
  enum End {
    NORMAL,
    /** The engine threw, or its process ended with a status other than 0. */
    CRASHED,
    /** The kit stopped the script, because it did not end in time. */
    HUNG,
    /** The kit stopped the script, because it printed far more than expected. */
    FLOODED
  }

  /**
   * The result of one run of a script.
   *
   * @param lines what the script printed
   * @param end how the run ended
   * @param error what the engine threw, if it crashed
   */
  record Printed(List<String> lines, End end, Optional<Throwable> error) {
    private static final int ERROR_LINES = 6;

    /** One line that says why the run did not end normally, or an empty string if it did. */
    public String problem() {
      return switch (end) {
        case NORMAL -> "";
        case HUNG -> "The script did not finish in time, and was stopped.";
        case FLOODED -> "The script printed far more lines than expected, and was stopped.";
        case CRASHED ->
            Errors.text(error.orElseThrow())
                .lines()
                .filter(line -> !line.isBlank())
                .limit(ERROR_LINES)
                .map(String::strip)
                .collect(Collectors.joining(" | "));
      };
    }
  }

  /**
   * Returns, for each script, the name of the first feature that the script uses and the subject
   * lacks. The name is empty if the subject has every feature that the script uses.
   */
  List<String> lacks(List<String> scripts);

  /** Runs a script, and stops it if it takes far longer, or prints far more, than expected. */
  Printed run(String script, Duration expectedTime, int expectedLines);
}
