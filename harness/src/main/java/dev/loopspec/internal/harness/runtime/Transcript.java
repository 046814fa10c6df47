package dev.loopspec.internal.harness.runtime;

import dev.loopspec.internal.harness.HangLimits;
import dev.loopspec.internal.spec.play.PackedEvents;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;

/**
 * What a player in JavaScript has said of one run. A line holds entries with commas between them.
 */
public final class Transcript {
  /** Sets the player's lines apart from whatever else is printed. */
  public static final String MARK = "@loopspec ";

  private static final Event.Type[] TYPES = Event.Type.values();

  private final Scenario scenario;
  private final PackedEvents.Builder events;
  private final int[] runs;
  private int unknownRuns;
  private long cpu = -1;
  private boolean exiting;
  private boolean threwUnhandled;
  private boolean ended;
  private boolean failed;
  private final Chatter others = new Chatter();

  /** Starts with nothing said. */
  public Transcript(Scenario scenario) {
    this.scenario = scenario;
    this.events = new PackedEvents.Builder(scenario.size());
    this.runs = new int[scenario.size()];
  }

  /** Adds a line that was printed, by the player or not. */
  public synchronized void add(String line) {
    if (!line.startsWith(MARK)) {
      others.add(line);
      return;
    }
    for (String entry : line.substring(MARK.length()).split(",", -1)) {
      if (entry.startsWith("cpu ")) {
        cpu = Long.parseLong(entry.substring("cpu ".length()));
      } else if (!entry.isEmpty() && Character.isDigit(entry.charAt(0))) {
        addEvent(entry);
      } else {
        ended |= entry.equals("ended");
        failed |= entry.equals("failed");
        exiting |= entry.equals("exiting");
      }
    }
  }

  /** The number of its type, its callback, its time, and how long it took. */
  private void addEvent(String entry) {
    int second = entry.indexOf(' ', 2);
    int third = entry.indexOf(' ', second + 1);
    Event.Type type = TYPES[entry.charAt(0) - '0'];
    int id = Integer.parseInt(entry, 2, second, 10);
    long from = Long.parseLong(entry, second + 1, third, 10);
    events.add(type, id, from, from + Long.parseLong(entry, third + 1, entry.length(), 10));
    threwUnhandled |= type == Event.Type.SCHEDULE && scenario.isUnhandled(scenario.kind(id));
    if (type == Event.Type.BEGIN && runs[id]++ >= scenario.callback(id).runs().size()) {
      unknownRuns++;
    }
  }

  /** Whether the main script has begun. */
  public synchronized boolean hasBegun() {
    return events.size() > 0;
  }

  /** Whether the player has met an error that was not the scenario's own. */
  public synchronized boolean hasFailed() {
    return failed;
  }

  synchronized boolean hasEnded() {
    return ended;
  }

  synchronized boolean isExiting() {
    return exiting;
  }

  /** Whether callbacks have run far more often than the scenario has steps for. */
  public synchronized boolean repeatsForEver() {
    return unknownRuns >= HangLimits.MOST_UNKNOWN_RUNS;
  }

  /** The trace of a run that is over, given the error that ended it or nothing. */
  public synchronized Trace traceAfter(String error) {
    String detail = (error + "\n" + others).strip();
    // Deno does not show an error from 'beforeExit'.
    boolean isOwnError =
        detail.contains(Chatter.OWN_ERROR)
            || (threwUnhandled && detail.equals(Chatter.badStatus(1)));
    return failed || !(error.isEmpty() || isOwnError)
        ? trace(Trace.Ending.FAILED, detail)
        : trace(Trace.Ending.ENDED, "");
  }

  /** The trace so far, with an ending. */
  public synchronized Trace trace(Trace.Ending ending, String detail) {
    return new Trace(scenario, events.build(), ending, detail, cpu);
  }
}
