package dev.loopspec.kit;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The failure of one or more of the kit's tests. Maven prints a failure twice: its stack trace when
 * the test ends, and its message in the final list of failures. To avoid printing a long
 * explanation twice, this error shows the full explanation in place of a stack trace, and its
 * message is only a brief summary.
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
    // Drop the stack trace. It has only the kit's frames, which say nothing about the user's loop.
    setStackTrace(new StackTraceElement[0]);
  }

  @Override
  @SuppressWarnings("OverrideThrowableToString") // A stack trace begins with this text.
  public String toString() {
    return full;
  }
}
