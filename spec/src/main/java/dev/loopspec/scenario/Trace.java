package dev.loopspec.scenario;

import dev.loopspec.api.PublicApi;
import dev.loopspec.internal.spec.lists.FixedList;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * What one run of a scenario did.
 *
 * @param scenario what was played
 * @param events what happened, in order
 * @param ending how the run ended
 * @param detail for a run that stalled or failed, where the loop's thread stood or what was thrown
 * @param waitingCpuNanos processor time that the loop used while it waited for its last callback,
 *     or -1 if that is not known
 */
@PublicApi
public record Trace(
    Scenario scenario, List<Event> events, Ending ending, String detail, long waitingCpuNanos) {
  /** The ways in which a run ends. */
  public enum Ending {
    /** The loop ended by itself. */
    ENDED,
    /** Everything had run on a loop that does not end by itself. */
    SETTLED,
    /** No callback ran for several seconds, although every timer that the kit waits for was due. */
    STALLED,
    /** One of the loop's own methods threw, or its process died. */
    FAILED,
    /** The kit stopped the run early, so nothing can be concluded from how it ended. */
    CUT
  }

  /**
   * The kit waits for timers with delays up to this. A longer delay stands for a timer that should
   * never fire.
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
   * Like {@link #order()}, but a run of a callback that the scenario has no steps for prints the
   * text that the function gives.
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
   * A trace with the first {@code kept} events of this one, followed by one more event. It counts
   * as stopped early.
   */
  public Trace continuedBy(int kept, Event next) {
    List<Event> changed = new ArrayList<>(events.subList(0, kept));
    changed.add(next);
    return new Trace(scenario, changed, Ending.CUT);
  }
}
