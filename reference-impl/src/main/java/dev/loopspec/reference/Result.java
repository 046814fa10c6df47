package dev.loopspec.reference;

import dev.loopspec.api.PublicApi;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The outcome of work that ran on another thread: either a value or an error. */
@PublicApi
public final class Result<T extends @Nullable Object> {
  private final Supplier<T> value;
  private final @Nullable Throwable error;

  private Result(Supplier<T> value, @Nullable Throwable error) {
    this.value = value;
    this.error = error;
  }

  /** A successful result. */
  public static <T extends @Nullable Object> Result<T> of(T value) {
    return new Result<>(() -> value, null);
  }

  /** A failed result. */
  public static <T extends @Nullable Object> Result<T> failed(Throwable error) {
    return new Result<>(
        () -> {
          throw new CompletionException(error);
        },
        error);
  }

  /**
   * The value.
   *
   * @throws CompletionException if the work failed; the work's error is the cause
   */
  public T get() {
    return value.get();
  }

  /** The error, if the work failed. */
  public Optional<Throwable> error() {
    return Optional.ofNullable(error);
  }
}
