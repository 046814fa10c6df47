package dev.loopspec.internal.conformance.play;

import dev.loopspec.internal.harness.Errors;
import dev.loopspec.internal.harness.Observation;
import dev.loopspec.internal.harness.UnusableSubjectException;
import dev.loopspec.internal.harness.runtime.BadStatusException;
import java.util.Optional;

/** Recognises the errors that come from running too many loops at once, and not from the loop. */
final class Shortage {
  /**
   * Java has no class for running out of descriptors. This is the C library's text for EMFILE and
   * ENFILE.
   */
  private static final String NO_DESCRIPTOR = "Too many open files";

  private Shortage() {}

  /** The name of the resource that ran out, if the error is about one. */
  static Optional<String> in(Throwable error) {
    if (Errors.isOutOfMemory(error)) {
      return Optional.of("memory or threads ran short");
    }
    if (Errors.text(error).contains(NO_DESCRIPTOR)) {
      return Optional.of("file descriptors ran short");
    }
    // The subject started without trouble when the check began, so failing to start now points to a
    // lack of resources.
    return error instanceof UnusableSubjectException
        ? Optional.of("a start failed: " + error.getMessage())
        : Optional.empty();
  }

  /** The name of the resource that ran out, if that is why the run failed. */
  static Optional<String> in(Observation seen) {
    return seen.error()
        .flatMap(
            error ->
                error instanceof BadStatusException && seen.trace().events().isEmpty()
                    ? Optional.of("a process died as it started")
                    : in(error));
  }
}
