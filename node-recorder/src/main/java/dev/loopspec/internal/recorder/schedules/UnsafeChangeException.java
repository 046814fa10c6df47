package dev.loopspec.internal.recorder.schedules;

/** A run was stopped just before it did something to files that could not have been undone. */
final class UnsafeChangeException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The message is the rest of a sentence that begins with the script's name. */
  UnsafeChangeException(String what) {
    super(what);
  }
}
