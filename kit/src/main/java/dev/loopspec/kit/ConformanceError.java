package dev.loopspec.kit;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The failure of one or more of the kit's tests. Maven prints a failure twice: its stack trace when
 * the test ends, and its message in the final list of failures. So the full explanation takes the
 * place of the stack trace, and the message is a single line.
 */
final class ConformanceError extends AssertionError {
  private final String full;

  ConformanceError(List<Finding> failures) {
    super(
        failures.stream()
            .sorted(Comparator.comparing(Finding::name))
            .map(Finding::brief)
            .collect(Collectors.joining("\n")));
    this.full = failures.stream().map(Finding::full).collect(Collectors.joining("\n"));
    // The kit's own frames say nothing about the user's loop.
    setStackTrace(new StackTraceElement[0]);
  }

  @Override
  @SuppressWarnings("OverrideThrowableToString") // A stack trace begins with this text.
  public String toString() {
    return full;
  }
}
