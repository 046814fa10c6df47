package dev.loopspec.reference.promise;

import dev.loopspec.api.PublicApi;
import java.util.List;

/**
 * JavaScript's {@code AggregateError}. {@link Promise#any} rejects with it when all the given
 * promises were rejected.
 */
@PublicApi
public final class AggregateException extends RuntimeException {
  private final List<Throwable> errors;

  AggregateException(List<Throwable> errors) {
    super("All promises were rejected");
    this.errors = errors;
    errors.forEach(this::addSuppressed);
  }

  /** The reasons, in the order of the promises. */
  public List<Throwable> errors() {
    return errors;
  }
}
