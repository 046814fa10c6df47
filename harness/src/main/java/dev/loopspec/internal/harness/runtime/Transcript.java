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
 * Parses what {@code player.cjs} prints while it executes one scenario (a test program). Each line
 * is a list of items, separated by commas. Each event is four consecutive items: a letter for its
 * type, the id of its callback, the nanoseconds since the previous event, and its duration in
 * nanoseconds.
 *
 * <p>Three lower-case letters are not events, and report on the whole run: {@code i} is followed by
 * the idle CPU time, {@code x} means that the process is exiting, and {@code f} means that the run
 * failed.
 */
public final class Transcript {
  /**
   * The prefix of each line that {@code player.cjs} prints, which sets it apart from other output.
   */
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

  /** Adds a line of output, whether it came from {@code player.cjs} or from something else. */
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
   * Reads a number and the comma after it. The digits are parsed by hand, because one check reads
   * millions of numbers and Long.parseLong is three times as slow.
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

  /**
   * Whether {@code player.cjs} has reported an error that the scenario did not throw on purpose.
   */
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
   * Returns the result of the run so far.
   *
   * @param error the error that ended the engine or its process, if the ending was not normal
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
