package dev.loopspec.internal.harness;

import org.jspecify.annotations.Nullable;

/** A loop or runtime could not be found or started. The message is one line that says why. */
public final class UnusableSubjectException extends RuntimeException {
  /** Creates the exception. Only the first line of the message is kept. */
  public UnusableSubjectException(String message, @Nullable Throwable cause) {
    super(message.lines().findFirst().orElse(message), cause);
  }
}
