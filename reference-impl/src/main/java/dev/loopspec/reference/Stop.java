package dev.loopspec.reference;

import org.jspecify.annotations.Nullable;

/** Unwinds the loop when it ends abruptly. Its cause is the error that nothing handled, if any. */
final class Stop extends RuntimeException {
  Stop(@Nullable Throwable unhandled) {
    super(null, unhandled, false, false);
  }
}
