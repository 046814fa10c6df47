package dev.loopspec.internal.harness;

import org.jspecify.annotations.Nullable;

/** A loop or runtime could not be found or started. The message is one line that says why. */
public final class UnusableSubjectException extends RuntimeException {
  /** Makes one with the line to show. */
  public UnusableSubjectException(String message, @Nullable Throwable cause) {
    super(message.lines().findFirst().orElse(message), cause);
  }
}
