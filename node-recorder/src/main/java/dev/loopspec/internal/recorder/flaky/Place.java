package dev.loopspec.internal.recorder.flaky;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loopspec.internal.reference.story.SourceLine;
import java.util.Optional;

/**
 * One execution of a call that a slow machine could delay.
 *
 * @param id an id that is the same in every run, and that survives most edits of the source
 * @param what the call, such as {@code writeFile}
 * @param execution how many times the test has executed this call, including this time
 * @param timerMs for a timer, its duration; 0 for an immediate, and -1 for anything else
 * @param user the line of the user's code that made the call or led to it
 * @param library the line in a package that made the call, if the user's code did not make it
 *     directly
 */
public record Place(
    int id,
    TestId test,
    How how,
    String what,
    int execution,
    long timerMs,
    Optional<SourceLine> user,
    Optional<SourceLine> library) {
  /** The ways in which a call can be delayed. A stall is a time in which the thread is blocked. */
  public enum How {
    /** A request waits for a thread of the pool, and so has its effect late. */
    START,
    /** A request takes effect on time, but its callback runs late. */
    COMPLETION,
    /** The data that follows a call on a socket or a pipe arrives late. */
    SOCKET,
    /** A child process or a worker starts late. */
    PROCESS,
    /** The thread stalls before it sets a timer or an immediate, or reads a clock. */
    STALL_BEFORE,
    /** The thread stalls after it has set a timer. */
    STALL_AFTER,
    /** The thread stalls just before a timer becomes due. */
    STALL_WHEN_DUE
  }

  private static Optional<SourceLine> lineOf(JsonNode line) {
    return line.isObject()
        ? Optional.of(new SourceLine(line.path("file").asText(), line.path("line").asInt()))
        : Optional.empty();
  }

  static Place of(JsonNode event) {
    return new Place(
        event.path("place").asInt(),
        TestId.of(event.path("test")),
        How.valueOf(event.path("how").asText()),
        event.path("what").asText(),
        event.path("execution").asInt(),
        event.path("timerMs").asLong(-1),
        lineOf(event.path("user")),
        lineOf(event.path("library")));
  }

  /** A copy with the lines of the original source, as given by source maps. */
  Place mappedBy(JsonNode event) {
    return new Place(
        id,
        test,
        how,
        what,
        execution,
        timerMs,
        lineOf(event.path("user")),
        lineOf(event.path("library")));
  }

  /** Whether this is the start of a request on the thread pool. */
  boolean isStart() {
    return how == How.START;
  }

  boolean isStall() {
    return how == How.STALL_BEFORE || how == How.STALL_AFTER || how == How.STALL_WHEN_DUE;
  }

  boolean readsClock() {
    return how == How.STALL_BEFORE && timerMs < 0;
  }
}
