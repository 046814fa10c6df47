package dev.loopspec.reference.promise;

import static java.util.Objects.requireNonNull;

import dev.loopspec.api.PublicApi;
import dev.loopspec.reference.ReferenceLoop;
import org.jspecify.annotations.Nullable;

/**
 * The functions that settle a pending promise. As in JavaScript, only the first call has any
 * effect.
 */
@PublicApi
public final class Resolvers<T extends @Nullable Object> {
  private final ReferenceLoop loop;
  private final Promise<T> promise;
  private boolean used;

  Resolvers(ReferenceLoop loop) {
    this.loop = loop;
    this.promise = new Promise<>(loop);
  }

  /** The promise that this object settles. */
  public Promise<T> promise() {
    return promise;
  }

  /** Fulfils the promise. */
  public void resolve(T value) {
    if (isFirstUse("resolve")) {
      promise.fulfil(value);
    }
  }

  /**
   * Makes the promise settle in the same way as another: JavaScript's {@code
   * resolve(otherPromise)}.
   */
  public void adopt(Promise<T> other) {
    promise.onThisLoop(other);
    if (isFirstUse("adopt")) {
      promise.adopt(other);
    }
  }

  /** Rejects the promise. */
  public void reject(Throwable reason) {
    requireNonNull(reason, "reason");
    if (isFirstUse("reject")) {
      promise.fail(reason);
    }
  }

  private boolean isFirstUse(String method) {
    loop.checkThread(method);
    boolean first = !used;
    used = true;
    return first;
  }
}
