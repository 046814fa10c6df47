package dev.loopspec.reference;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.reference.world.World;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries the result of a blocking call or a CompletionStage from the thread that produces it to a
 * callback on the loop's thread.
 */
final class Handover<T extends @Nullable Object> {
  private final Consumer<Result<T>> callback;

  /**
   * This field need not be volatile. The producing thread sets it and then puts the callback in the
   * loop's thread-safe queue, which makes the write visible to the loop's thread.
   */
  private @Nullable Result<T> result;

  Handover(Consumer<Result<T>> callback) {
    this.callback = requireNonNull(callback, "callback");
  }

  /** Wraps a blocking call so that its result goes to this object's callback. */
  World.BlockingCall ofCall(Callable<T> call) {
    return new World.BlockingCall() {
      @Override
      public void run() {
        try {
          result = Result.of(call.call());
        } catch (Throwable error) {
          result = Result.failed(error);
        }
      }

      @Override
      public void deliver() {
        Handover.this.deliver();
      }

      @Override
      public Object call() {
        return call;
      }

      @Override
      public Object callback() {
        return callback;
      }
    };
  }

  /**
   * Stores the value or the error of a CompletionStage. A dependent stage wraps its error in a
   * CompletionException, so such an error is unwrapped first.
   */
  void take(T value, @Nullable Throwable error) {
    Throwable cause = error instanceof CompletionException ? error.getCause() : null;
    result = error == null ? Result.of(value) : Result.failed(cause == null ? error : cause);
  }

  void deliver() {
    callback.accept(requireNonNull(result));
  }
}
