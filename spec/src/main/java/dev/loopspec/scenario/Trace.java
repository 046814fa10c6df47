package dev.loopspec.scenario;

import dev.loopspec.api.PublicApi;
import dev.loopspec.internal.spec.lists.FixedList;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * The record of one run of a {@link Scenario} on an event loop.
 *
 * @param scenario the program that was run
 * @param events what happened, in order
 * @param ending how the run ended
 * @param detail for a run that stalled, what the loop was doing, such as the stack of its thread;
 *     for a run that failed, what was thrown
 * @param waitingCpuNanos the CPU time that the loop used while it waited for its last callback, or
 *     -1 if that is not known
 */
@PublicApi
public record Trace(
    Scenario scenario, List<Event> events, Ending ending, String detail, long waitingCpuNanos) {
  /** The ways in which a run ends. */
  public enum Ending {
    /** The loop ended by itself. */
    ENDED,
    /**
     * All the scheduled work had run, so the kit ended the run. This is the normal ending for a
     * loop that never ends by itself.
     */
    SETTLED,
    /** No callback ran for several seconds, although every timer that the kit waits for was due. */
    STALLED,
    /** One of the loop's own methods threw, or its process died. */
    FAILED,
    /** The kit stopped the run early, so nothing can be concluded from how it ended. */
    CUT
  }

  /**
   * The longest timer delay that the kit waits for. A scenario uses a longer delay for a timer that
   * should never fire.
   */
  public static final Duration NEAR = Duration.ofMinutes(1);

  /** Copies the events. */
  public Trace {
    events = FixedList.copyOf(events);
  }

  /** A trace with no detail about its ending, and no CPU time. */
  public Trace(Scenario scenario, List<Event> events, Ending ending) {
    this(scenario, events, ending, "", -1);
  }

  /** The lines that the run printed. */
  public List<String> order() {
    return order(callback -> "");
  }

  /**
   * Like {@link #order()}, but also shows unexpected runs. If a callback ran more often than the
   * scenario describes, each extra run prints the text that {@code forUnknownRun} returns.
   */
  public List<String> order(Function<Callback, String> forUnknownRun) {
    int[] runs = new int[scenario.size()];
    StringBuilder text = new StringBuilder();
    for (Event event : events) {
      if (event.isBegin()) {
        int id = event.callback();
        if (runs[id] >= scenario.callback(id).runs().size()) {
          text.append(forUnknownRun.apply(scenario.callback(id)));
        }
        scenario.callback(id).steps(runs[id]++).forEach(step -> text.append(step.printed()));
      }
    }
    return text.toString().lines().toList();
  }

  /**
   * Returns a trace with the first {@code kept} events of this trace, followed by {@code next}. Its
   * ending is {@link Ending#CUT}.
   */
  public Trace continuedBy(int kept, Event next) {
    List<Event> changed = new ArrayList<>(events.subList(0, kept));
    changed.add(next);
    return new Trace(scenario, changed, Ending.CUT);
  }
}
