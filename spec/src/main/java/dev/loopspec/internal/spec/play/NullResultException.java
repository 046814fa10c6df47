package dev.loopspec.internal.spec.play;

import org.jspecify.annotations.Nullable;

/** A method of the loop returned null, which none may. */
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

  /** Returns the result of one of the loop's methods, and throws this exception if it is null. */
  public static <T> T returned(String method, @Nullable T result) {
    if (result == null) {
      throw new NullResultException(method);
    }
    return result;
  }
}
