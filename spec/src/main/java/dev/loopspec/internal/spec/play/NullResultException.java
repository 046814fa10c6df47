package dev.loopspec.internal.spec.play;

import org.jspecify.annotations.Nullable;

/** Thrown when a method of the loop under test returns null, which no such method may do. */
public final class NullResultException extends RuntimeException {
  private NullResultException(String method) {
    super(
        method
            + " returned null"
            + (method.startsWith("set")
                ? "; for work that cannot be cancelled, return Handle.NONE"
                : ""),
        null,
        false,
        false);
  }

  /**
   * Returns {@code result}, which came from the named method of the loop. Throws this exception if
   * the result is null.
   */
  public static <T> T returned(String method, @Nullable T result) {
    if (result == null) {
      throw new NullResultException(method);
    }
    return result;
  }
}
