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
    /** No callback came for seconds after every near timer was due. */
    STALLED,
    /** One of the loop's own methods threw, or its process died. */
    FAILED,
    /** The run was stopped early, so its end says nothing. */
    CUT
  }

  /** Timers up to this delay are waited for; later ones stand for "never". */
  public static final Duration NEAR = Duration.ofMinutes(1);

  /** Copies the events. */
  public Trace {
    events = FixedList.copyOf(events);
  }

  /** A trace with nothing to say about its thread. */
  public Trace(Scenario scenario, List<Event> events, Ending ending) {
    this(scenario, events, ending, "", -1);
  }

  /** The lines that the run printed. */
  public List<String> order() {
    return order(callback -> "");
  }

  /** The same, with some text for each run that the scenario has no steps for. */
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

  /** The first events of this trace, then one more, and no end. */
  public Trace continuedBy(int kept, Event next) {
    List<Event> changed = new ArrayList<>(events.subList(0, kept));
    changed.add(next);
    return new Trace(scenario, changed, Ending.CUT);
  }
}
