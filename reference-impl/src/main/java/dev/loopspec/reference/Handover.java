package dev.loopspec.reference;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.reference.world.World;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries a result from the thread that makes it to its callback on the loop. */
final class Handover<T extends @Nullable Object> {
  private final Consumer<Result<T>> callback;

  /**
   * This need not be volatile, because completing the I/O makes it visible to the loop's thread.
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
   * Takes the outcome of a stage. If a dependent stage has wrapped the error in a
   * CompletionException, that is removed.
   */
  void take(T value, @Nullable Throwable error) {
    Throwable cause = error instanceof CompletionException ? error.getCause() : null;
    result = error == null ? Result.of(value) : Result.failed(cause == null ? error : cause);
  }

  void deliver() {
    callback.accept(requireNonNull(result));
  }
}
