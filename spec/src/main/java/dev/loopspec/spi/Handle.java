package dev.loopspec.spi;

import dev.loopspec.api.PublicApi;
import java.util.concurrent.Future;

/** Scheduled work, as Node's {@code Timeout} and {@code Immediate} objects stand for it. */
@FunctionalInterface
@PublicApi
public interface Handle {
  /** The handle of work that can be neither cancelled nor changed. */
  Handle NONE =
      () -> {
        throw new UnsupportedOperationException("cancel");
      };

  /** The handle of work that an executor has taken. */
  static Handle of(Future<?> work) {
    return () -> work.cancel(false);
  }

  /** Keeps the callback from running again. Harmless if it has run or was cancelled before. */
  void cancel();

  /**
   * Starts a timer's delay anew from now. A timeout that has already run then runs again, and a
   * timer that was cancelled stays cancelled.
   */
  default void refresh() {
    throw new UnsupportedOperationException("refresh");
  }

  /** Undoes {@link #unref}. Work that has run or was cancelled still keeps nothing alive. */
  default void ref() {
    throw new UnsupportedOperationException("ref");
  }

  /** Stops this work from keeping the loop alive. Harmless if it has run or was cancelled. */
  default void unref() {
    throw new UnsupportedOperationException("unref");
  }
}
