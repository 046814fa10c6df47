package dev.loopspec.internal.spec.play;

import java.io.IOException;
import java.util.NoSuchElementException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The classes of error that a test program can throw. There is one constant for each kind of error
 * that Java loops tend to treat differently from the rest.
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
  /** A loop that is built on futures may wrongly unwrap a {@code CompletionException}. */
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

  /** The name of the class that is thrown. */
  public String className() {
    return forHandler(0).getClass().getName();
  }

  /**
   * Throws the error without declaring it, even if it is a checked exception. Kotlin, Lombok and
   * script engines can do the same.
   */
  @SuppressWarnings({"unchecked", "DoNotCallSuggester"})
  static <T extends Throwable> void raise(Throwable error) throws T {
    throw (T) error;
  }
}
