package dev.loopspec.reference;

import org.jspecify.annotations.Nullable;

/**
 * Thrown to unwind the loop when the program calls {@code exit} or an error goes unhandled. The
 * cause is the unhandled error, if there is one.
 */
final class AbruptEnd extends RuntimeException {
  /**
   * Whether the exit handlers should still run. As in Node, they are skipped if the error handler
   * itself has thrown.
   */
  final boolean runsExitHandler;

  AbruptEnd(@Nullable Throwable unhandled, boolean runsExitHandler) {
    super(null, unhandled, false, false);
    this.runsExitHandler = runsExitHandler;
  }
}
