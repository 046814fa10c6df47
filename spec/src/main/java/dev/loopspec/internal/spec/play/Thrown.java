package dev.loopspec.internal.spec.play;

import java.io.IOException;
import java.util.NoSuchElementException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a scenario's callback throws: an error of each kind that Java loops tend to treat apart. */
public enum Thrown {
  PLAIN(null),
  ERROR(AssertionError::new),
  OVERFLOW(StackOverflowError::new),
  LINKAGE(NoClassDefFoundError::new),
  NO_MESSAGE(message -> new NullPointerException()),
  CHECKED(IOException::new),
  INTERRUPTED(InterruptedException::new),
  CANCELLED(CancellationException::new),
  REJECTED(RejectedExecutionException::new),
  EMPTY(NoSuchElementException::new);

  @SuppressWarnings("ImmutableEnumChecker") // None has any state.
  private final @Nullable Function<String, Throwable> outer;

  Thrown(@Nullable Function<String, Throwable> outer) {
    this.outer = outer;
  }

  Throwable forHandler(int handler) {
    ScenarioError own = new ScenarioError(handler);
    if (outer != null) {
      own.thrown = outer.apply(String.valueOf(own.getMessage())).initCause(own);
    }
    return own.thrown;
  }

  /** The name of its class. */
  public String className() {
    return forHandler(0).getClass().getName();
  }

  /** Throws even a checked exception, as Kotlin, Lombok and script engines do. */
  @SuppressWarnings({"unchecked", "DoNotCallSuggester"})
  static <T extends Throwable> void raise(Throwable error) throws T {
    throw (T) error;
  }
}
