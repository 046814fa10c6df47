package dev.loopspec.reference;

import org.jspecify.annotations.Nullable;

/** Unwinds the loop when it ends abruptly. Its cause is the error that nothing handled, if any. */
final class AbruptEnd extends RuntimeException {
  /**
   * Whether the exit handler still runs. As in Node, it does not if the error handler itself has
   * thrown.
   */
  final boolean runsExitHandler;

  AbruptEnd(@Nullable Throwable unhandled, boolean runsExitHandler) {
    super(null, unhandled, false, false);
    this.runsExitHandler = runsExitHandler;
  }
}
