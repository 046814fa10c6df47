package dev.loopspec.internal.spec.play;

import java.io.IOException;
import java.util.NoSuchElementException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The classes of error that a scenario can throw. There is one for each kind that Java loops tend
 * to treat differently.
 */
public enum Thrown {
  PLAIN(own -> own),
  ERROR(around(AssertionError::new)),
  OVERFLOW(around(StackOverflowError::new)),
  LINKAGE(around(NoClassDefFoundError::new)),
  NO_MESSAGE(around(message -> new NullPointerException())),
  CHECKED(around(IOException::new)),
  INTERRUPTED(around(InterruptedException::new)),
  CANCELLED(around(CancellationException::new)),
  REJECTED(around(RejectedExecutionException::new)),
  EMPTY(around(NoSuchElementException::new)),
  /** A loop that is built on futures may wrongly unwrap this one. */
  COMPLETION(CompletionException::new);

  @SuppressWarnings("ImmutableEnumChecker") // None has any state.
  private final UnaryOperator<Throwable> wrap;

  Thrown(UnaryOperator<Throwable> wrap) {
    this.wrap = wrap;
  }

  private static UnaryOperator<Throwable> around(Function<String, Throwable> constructor) {
    return own -> constructor.apply(String.valueOf(own.getMessage())).initCause(own);
  }

  Throwable forHandler(int handler) {
    ScenarioError own = new ScenarioError(handler);
    own.thrown = wrap.apply(own);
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
