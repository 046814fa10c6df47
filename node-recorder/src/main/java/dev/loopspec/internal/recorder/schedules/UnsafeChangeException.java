package dev.loopspec.internal.recorder.schedules;

/** A run was stopped just before it did something to files that could not have been undone. */
final class UnsafeChangeException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The message continues a sentence about the script. */
  UnsafeChangeException(String what) {
    super(what);
  }
}
