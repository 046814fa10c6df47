package dev.loopspec.internal.conformance.play;

import dev.loopspec.internal.harness.Errors;
import dev.loopspec.internal.harness.Observation;
import dev.loopspec.internal.harness.UnusableSubjectException;
import dev.loopspec.internal.harness.runtime.BadStatusException;
import java.util.Optional;

/**
 * Recognises the errors that come from running too many loops at once, and not from a fault in the
 * loop under test.
 */
final class Shortage {
  /**
   * Java has no exception class for running out of file descriptors, so we look for this text. It
   * is the C library's message for EMFILE and ENFILE.
   */
  private static final String NO_DESCRIPTOR = "Too many open files";

  private Shortage() {}

  /**
   * If the error was caused by a lack of some resource, returns a phrase that says so, such as
   * "file descriptors ran short".
   */
  static Optional<String> in(Throwable error) {
    if (Errors.isOutOfMemory(error)) {
      return Optional.of("memory or threads ran short");
    }
    if (Errors.text(error).contains(NO_DESCRIPTOR)) {
      return Optional.of("file descriptors ran short");
    }
    // The loop or runtime started without trouble when the check began. So a failure to start now
    // points to a lack of resources.
    return error instanceof UnusableSubjectException
        ? Optional.of("a start failed: " + error.getMessage())
        : Optional.empty();
  }

  /** If the run failed for lack of some resource, returns a phrase that says so. */
  static Optional<String> in(Observation seen) {
    return seen.error()
        .flatMap(
            error ->
                error instanceof BadStatusException && seen.trace().events().isEmpty()
                    ? Optional.of("a process died as it started")
                    : in(error));
  }
}
