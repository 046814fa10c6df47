package dev.loopspec.semantics;

import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Makes traces in which two neighbouring callbacks are swapped. Each callback keeps its duration.
 */
public final class Reorderings {
  private Reorderings() {}

  /**
   * Stretches the scenario's times a thousandfold, and makes sure that no two deadlines coincide.
   * The checker's tolerance of 2 ms then cannot affect the result.
   */
  public static Scenario slowed(Scenario scenario) {
    return scenario.with(
        scenario.callbacks().stream()
            .map(
                callback -> {
                  double delay =
                      callback.delayMs() < 1 || callback.delayMs() > Integer.MAX_VALUE
                          ? 1
                          : Math.floor(callback.delayMs());
                  return new Callback(
                          callback.kind(),
                          callback.kind().isTimer() ? delay * 1000 + delay * delay * 7 : 0,
                          callback.runs())
                      .mapRuns(
                          run ->
                              run.stream()
                                  .map(
                                      step ->
                                          step.op() == Step.Op.BLOCK
                                              ? Step.of(Step.Op.BLOCK, step.value() * 1000 + 311)
                                              : step)
                                  .toList());
                })
            .toList());
  }

  /**
   * Returns every swap after which each callback still follows the call that scheduled it, and
   * still has the same effects.
   */
  public static List<Trace> of(Trace trace) {
    List<Event> events = trace.events();
    List<Integer> starts =
        new ArrayList<>(
            IntStream.range(0, events.size())
                .filter(index -> events.get(index).isBegin())
                .boxed()
                .toList());
    starts.add(events.size());
    List<Trace> swapped = new ArrayList<>();
    for (int run = 1; run + 2 < starts.size(); run++) {
      List<Event> first = events.subList(starts.get(run), starts.get(run + 1));
      List<Event> second = events.subList(starts.get(run + 1), starts.get(run + 2));
      if (areIndependent(trace.scenario(), first, second)) {
        List<Event> changed = new ArrayList<>(events.subList(0, starts.get(run)));
        changed.addAll(shifted(second, first.get(0).from() - second.get(0).from()));
        changed.addAll(
            shifted(first, second.get(second.size() - 1).to() - first.get(first.size() - 1).to()));
        changed.addAll(events.subList(starts.get(run + 2), events.size()));
        swapped.add(new Trace(trace.scenario(), changed, trace.ending()));
      }
    }
    return swapped;
  }

  /**
   * A step that refers to work that is not yet scheduled does nothing, so swapping the callbacks
   * would change its effect.
   */
  private static boolean areIndependent(Scenario scenario, List<Event> first, List<Event> second) {
    return first.get(0).callback() != second.get(0).callback()
        && !names(scenario, first, second)
        && !names(scenario, second, first);
  }

  private static boolean names(Scenario scenario, List<Event> scheduler, List<Event> other) {
    int id = other.get(0).callback();
    Set<Integer> named =
        scenario.callback(id).runs().stream()
            .flatMap(List::stream)
            .filter(step -> step.op().hasTarget())
            .map(Step::value)
            .collect(Collectors.toSet());
    return scheduler.stream()
        .anyMatch(
            event ->
                event.type() == Event.Type.SCHEDULE
                    && (event.callback() == id || named.contains(event.callback())));
  }

  private static List<Event> shifted(List<Event> run, long by) {
    return run.stream()
        .map(event -> new Event(event.type(), event.callback(), event.from() + by, event.to() + by))
        .toList();
  }
}
