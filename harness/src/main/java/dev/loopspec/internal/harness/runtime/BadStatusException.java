package dev.loopspec.internal.harness.runtime;

/** A runtime's process ended with a status other than 0. */
public final class BadStatusException extends Exception {
  private final int status;
  private final String errors;

  /** Creates the exception from the exit status and what the process wrote to standard error. */
  public BadStatusException(int status, String errors) {
    super(("The process ended with status " + status + ".\n" + errors).strip());
    this.status = status;
    this.errors = errors;
  }

  /**
   * Whether the process exited with status 1, as it does for an uncaught error, but printed no
   * error text.
   */
  boolean isSilentUncaughtError() {
    return status == 1 && errors.isBlank();
  }

  /** Returns only the message, because the name of this class would mean nothing to the user. */
  @Override
  @SuppressWarnings("OverrideThrowableToString")
  public String toString() {
    return String.valueOf(getMessage());
  }
}
