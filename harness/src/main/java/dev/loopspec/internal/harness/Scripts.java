package dev.loopspec.internal.harness;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Runs unmodified scripts on a subject that can execute JavaScript. */
public interface Scripts {
  /** The ways in which a script's run ends. */
  enum End {
    NORMAL,
    /** The engine threw, or its process ended with a status other than 0. */
    CRASHED,
    /** It was stopped, since it did not end. */
    HUNG,
    /** It was stopped, since it printed far more than expected. */
    FLOODED
  }

  /**
   * What one run of a script gave.
   *
   * @param lines what it printed
   * @param end how it ended
   * @param error what the engine threw, if it crashed
   */
  record Printed(List<String> lines, End end, Optional<Throwable> error) {
    private static final int ERROR_LINES = 6;

    /** Why it did not end normally, on one line; nothing if it did. */
    public String problem() {
      return switch (end) {
        case NORMAL -> "";
        case HUNG -> "It was stopped, since it did not end.";
        case FLOODED -> "It printed far more than expected.";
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
   * For each script, the first feature that it uses and the subject lacks. The string is empty if
   * nothing is lacking.
   */
  List<String> lacks(List<String> scripts);

  /** Runs a script, and stops it if it takes far longer, or prints far more, than expected. */
  Printed run(String script, Duration expectedTime, int expectedLines);
}
