package dev.loopspec.internal.harness;

import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Inspects and describes the errors that loops and engines throw. */
public final class Errors {
  /** What the user is told if memory runs out even with one loop at a time. */
  public static final String OUT_OF_MEMORY =
      "loopspec: ran out of memory or threads with only one loop running, so the check has no result. Look for memory or threads that your loop does not release in close(), or raise -Xmx.";

  private static final int MOST_CAUSES = 10;

  private Errors() {}

  /**
   * Whether an error, or one of its causes, is an instance of {@code type}. This method allocates
   * nothing, because the heap may be full.
   */
  public static boolean isCausedBy(Class<? extends Throwable> type, Throwable error) {
    Throwable cause = error;
    for (int depth = 0; cause != null && depth < MOST_CAUSES; depth++) {
      if (type.isInstance(cause)) {
        return true;
      }
      cause = cause.getCause();
    }
    return false;
  }

  /**
   * Whether the JVM ran out of memory or could not start a thread. Such an error says nothing about
   * the order of a loop's callbacks.
   */
  public static boolean isOutOfMemory(Throwable error) {
    return isCausedBy(OutOfMemoryError.class, error);
  }

  /** An error followed by its causes. */
  public static List<Throwable> chain(Throwable error) {
    return Stream.iterate(error, Objects::nonNull, Throwable::getCause).limit(MOST_CAUSES).toList();
  }

  /** An error and its causes, each on a line, without their stacks. */
  public static String text(Throwable error) {
    return chain(error).stream()
        .map(Throwable::toString)
        .collect(Collectors.joining("\nCaused by: "));
  }
}
