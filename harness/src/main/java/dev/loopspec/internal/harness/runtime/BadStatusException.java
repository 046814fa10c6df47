package dev.loopspec.internal.harness.runtime;

/** A runtime's process ended with a status other than 0. */
public final class BadStatusException extends Exception {
  private final int status;
  private final String errors;

  /** Makes one from the status and what the process wrote to standard error. */
  public BadStatusException(int status, String errors) {
    super(("The process ended with status " + status + ".\n" + errors).strip());
    this.status = status;
    this.errors = errors;
  }

  /** Whether it has the status of an uncaught error, and printed nothing about that. */
  boolean isSilentUncaughtError() {
    return status == 1 && errors.isBlank();
  }

  /** Only the message, since this class means nothing to the user. */
  @Override
  @SuppressWarnings("OverrideThrowableToString")
  public String toString() {
    return String.valueOf(getMessage());
  }
}
