package dev.loopspec.internal.harness;

/** Running out of memory says nothing about a loop's order, so it must never become a verdict. */
public final class OutOfMemory {
  /** What the user is told. */
  public static final String MESSAGE =
      "loopspec: ran out of memory, so nothing was decided. Raise -Xmx, or look for what each loop keeps after close().";

  private OutOfMemory() {}

  /** Whether an error is that, or comes from it. */
  public static boolean caused(Throwable error) {
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (cause instanceof OutOfMemoryError) {
        return true;
      }
    }
    return false;
  }
}
