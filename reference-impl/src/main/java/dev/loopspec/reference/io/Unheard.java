package dev.loopspec.reference.io;

import dev.loopspec.reference.ReferenceLoop;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Reports the errors of a socket or a server that has no {@code onError} listener. */
final class Unheard {
  private Unheard() {}

  /**
   * Passes the error to the loop's error handler, or prints it if there is none. Such an error
   * never ends the loop, because a remote peer could otherwise stop the program by causing one.
   */
  static void report(ReferenceLoop loop, String source, IOException error) {
    String what = source + " without an onError listener failed";
    if (loop.hasErrorHandler()) {
      throw new UncheckedIOException(what, error);
    }
    // Print directly. A logger might need to open a file, and the error may be that no file
    // descriptor is left.
    System.err.println("loopspec: " + what + ": " + error);
  }
}
