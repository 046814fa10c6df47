package dev.loopspec.internal.harness.runtime;

import dev.loopspec.internal.harness.Errors;
import dev.loopspec.internal.harness.Observation;
import dev.loopspec.internal.harness.Playing;
import dev.loopspec.internal.harness.Watchdog;
import dev.loopspec.internal.spec.play.PackedEvents;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import java.util.Optional;

/**
 * Reads what {@code player.cjs} prints during one run. A line is a list with commas between its
 * items. An event is four items: a letter for its type, its callback, the nanoseconds since the
 * event before it, and the nanoseconds that it took. Other letters stand for the player's state.
 */
public final class Transcript {
  /** Sets the player's lines apart from whatever else is printed. */
  public static final String MARK = "@loopspec ";

  private final Scenario scenario;
  private final PackedEvents.Builder events;
  private final int[] runs;
  private final Chatter otherLines = new Chatter();

  private String line = "";
  private int at;

  private long time;
  private int unknownRuns;
  private long idleCpu = -1;
  private boolean threwUnhandled;
  private boolean exiting;
  private boolean failed;

  /** Starts with nothing read. */
  public Transcript(Scenario scenario) {
    this.scenario = scenario;
    this.events = new PackedEvents.Builder(scenario.size());
    this.runs = new int[scenario.size()];
  }

  /** Adds a line that was printed, by the player or not. */
  public synchronized void add(String printed) {
    if (!printed.startsWith(MARK)) {
      otherLines.add(printed);
      return;
    }
    line = printed;
    at = MARK.length();
    while (at < line.length()) {
      char letter = line.charAt(at);
      at += 2;
      switch (letter) {
        case 'B' -> readEvent(Event.Type.BEGIN);
        case 'E' -> readEvent(Event.Type.END);
        case 'S' -> readEvent(Event.Type.SCHEDULE);
        case 'C' -> readEvent(Event.Type.CANCEL);
        case 'F' -> readEvent(Event.Type.REFRESH);
        case 'R' -> readEvent(Event.Type.REF);
        case 'U' -> readEvent(Event.Type.UNREF);
        case 'X' -> readEvent(Event.Type.EXIT);
        case 'i' -> idleCpu = readNumber();
        case 'x' -> exiting = true;
        case 'f' -> failed = true;
        default ->
            throw new IllegalStateException("the player printed an unknown letter in: " + line);
      }
    }
  }

  private void readEvent(Event.Type type) {
    int id = (int) readNumber();
    time += readNumber();
    events.add(type, id, time, time + readNumber());
    threwUnhandled |= type == Event.Type.SCHEDULE && scenario.isUnhandled(scenario.kind(id));
    if (type == Event.Type.BEGIN && runs[id]++ >= scenario.callback(id).runs().size()) {
      unknownRuns++;
    }
  }

  /**
   * Reads a number and the comma after it. A check reads millions, and Long.parseLong is three
   * times as slow.
   */
  private long readNumber() {
    boolean isNegative = line.charAt(at) == '-';
    long number = 0;
    int index = isNegative ? at + 1 : at;
    for (char digit; index < line.length() && (digit = line.charAt(index)) != ','; index++) {
      number = 10 * number + (digit - '0');
    }
    at = index + 1;
    return isNegative ? -number : number;
  }

  /** How many events there have been. */
  public synchronized int progress() {
    return events.size();
  }

  /** Whether the player has met an error that was not the scenario's own. */
  public synchronized boolean hasFailed() {
    return failed;
  }

  /** Whether the process has begun to exit in the ordinary way. */
  synchronized boolean isExiting() {
    return exiting;
  }

  /** Whether callbacks have run far more often than the scenario has steps for. */
  public synchronized boolean repeatsForEver() {
    return unknownRuns >= Playing.MOST_UNKNOWN_RUNS;
  }

  /**
   * What has been seen of the run.
   *
   * @param error what ended the engine or its process, if that did not end normally
   */
  public synchronized Observation observe(Watchdog.Result result, Optional<Throwable> error) {
    return switch (result) {
      case SILENT ->
          Observation.of(
              trace(
                  Trace.Ending.STALLED,
                  "The runtime was still running, but ran no further callback."));
      case CUT -> Observation.of(trace(Trace.Ending.CUT, ""));
      case ENDED -> afterEnd(error);
    };
  }

  private Observation afterEnd(Optional<Throwable> error) {
    String detail = (error.map(Errors::text).orElse("") + "\n" + otherLines).strip();
    // Deno prints nothing for an error that is thrown from 'beforeExit', so the exit status is all
    // that we have.
    boolean isOwnError =
        detail.contains(Chatter.OWN_ERROR)
            || (threwUnhandled
                && error.orElse(null) instanceof BadStatusException status
                && status.isSilentUncaughtError());
    return failed || (error.isPresent() && !isOwnError)
        ? new Observation(trace(Trace.Ending.FAILED, detail), error, 0, false)
        : Observation.of(trace(Trace.Ending.ENDED, ""));
  }

  private Trace trace(Trace.Ending ending, String detail) {
    return new Trace(scenario, events.build(), ending, detail, idleCpu);
  }
}
