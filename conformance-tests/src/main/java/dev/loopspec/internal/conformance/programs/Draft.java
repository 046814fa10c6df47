package dev.loopspec.internal.conformance.programs;

import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import java.util.ArrayList;
import java.util.List;

/**
 * A builder for a scenario, which is a test program in the form of data. Callbacks are identified
 * by number, and callback 0 is the main script. A callback has a list of steps for each time that
 * it runs.
 */
public final class Draft {
  private static final int LONGEST_BLOCK_MS = 60_000;

  private record Part(Kind kind, double delayMs, List<List<Step>> runs) {
    Part(Kind kind, double delayMs) {
      this(kind, delayMs, new ArrayList<>(List.of(new ArrayList<>())));
    }
  }

  private final List<Part> parts = new ArrayList<>(List.of(new Part(Kind.MAIN, 0)));

  /**
   * The kinds of callback that run without any delay. The kinds that are cheapest for a JavaScript
   * runtime to run come first.
   */
  public static final List<Kind> QUEUES =
      List.of(Kind.TICK, Kind.MICROTASK, Kind.IMMEDIATE, Kind.READY, Kind.CLOSE, Kind.PENDING);

  /** Starts with an empty main script. */
  public Draft() {}

  /**
   * Makes the callback {@code by} schedule a new callback, and returns the new id. The delay is
   * used only for timers.
   */
  public int add(int by, Kind kind, double delayMs) {
    parts.add(new Part(kind, kind.isTimer() ? delayMs : 0));
    step(by, Step.Op.SCHEDULE, parts.size() - 1);
    return parts.size() - 1;
  }

  public int add(int by, Kind kind) {
    return add(by, kind, 1);
  }

  /** Adds a step to the last run that has been declared for the callback {@code by}. */
  public Draft step(int by, Step step) {
    List<List<Step>> runs = parts.get(by).runs;
    runs.get(runs.size() - 1).add(step);
    return this;
  }

  public Draft step(int by, Step.Op op, int value) {
    return step(by, Step.of(op, value));
  }

  public Draft block(int by, long ms) {
    for (long left = ms; left > 0; left -= LONGEST_BLOCK_MS) {
      step(by, Step.Op.BLOCK, (int) Math.min(left, LONGEST_BLOCK_MS));
    }
    return this;
  }

  /**
   * Declares that the timer runs once more. Steps that are added to the timer from now on belong to
   * that new run.
   */
  public Draft runsAgain(int timer) {
    parts.get(timer).runs.add(new ArrayList<>());
    return this;
  }

  public Kind kind(int id) {
    return parts.get(id).kind;
  }

  /**
   * Builds the scenario. If any callback throws an error or rejects a promise, the scenario gets a
   * handler for that.
   */
  public Scenario scenario() {
    return new Scenario(
        parts.stream().map(part -> new Callback(part.kind, part.delayMs, part.runs)).toList(),
        parts.stream().anyMatch(part -> part.kind == Kind.ERROR),
        parts.stream().anyMatch(part -> part.kind == Kind.REJECTION));
  }
}
