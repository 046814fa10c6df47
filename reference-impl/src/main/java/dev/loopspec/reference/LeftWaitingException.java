package dev.loopspec.reference;

import dev.loopspec.api.PublicApi;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Thrown when a loop on a virtual clock has nothing left to do but wait, and the I/O or result that
 * it waits for does not arrive in time.
 */
@PublicApi
public final class LeftWaitingException extends IllegalStateException {
  private static final int MOST_NAMED = 10;

  private final List<String> waiting;

  LeftWaitingException(List<String> waiting) {
    super(
        "the loop was left waiting for "
            + waiting.stream().limit(MOST_NAMED).collect(Collectors.joining("; "))
            + (waiting.size() > MOST_NAMED ? " and " + (waiting.size() - MOST_NAMED) + " more" : "")
            + ". If that work is only slow, pass a longer duration to onVirtualClock");
    this.waiting = List.copyOf(waiting);
  }

  /** Everything that the loop was waiting for, each with the line that started it. */
  public List<String> waiting() {
    return waiting;
  }
}
