package dev.loopspec.spi;

import dev.loopspec.api.PublicApi;
import java.util.concurrent.Future;

/** A handle for scheduled work, like Node's {@code Timeout} and {@code Immediate} objects. */
@FunctionalInterface
@PublicApi
public interface Handle {
  /** The handle of work that can be neither cancelled nor changed. */
  Handle NONE =
      () -> {
        throw new UnsupportedOperationException("cancel");
      };

  /** A handle whose {@code cancel} cancels the given future. */
  static Handle of(Future<?> work) {
    return () -> work.cancel(false);
  }

  /**
   * Prevents any further run of the callback. The call is harmless if the callback has already run
   * or was already cancelled.
   */
  void cancel();

  /**
   * Restarts a timer's delay from now. A timeout that has already run then runs again, but a timer
   * that was cancelled stays cancelled.
   */
  default void refresh() {
    throw new UnsupportedOperationException("refresh");
  }

  /**
   * Undoes {@link #unref}. Work that has already run or was cancelled still does not keep the loop
   * alive.
   */
  default void ref() {
    throw new UnsupportedOperationException("ref");
  }

  /**
   * Stops this work from keeping the loop alive. The call is harmless if the work has already run
   * or was cancelled.
   */
  default void unref() {
    throw new UnsupportedOperationException("unref");
  }
}
