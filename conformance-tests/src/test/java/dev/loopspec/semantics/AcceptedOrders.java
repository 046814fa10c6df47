package dev.loopspec.semantics;

import dev.loopspec.internal.spec.check.Checker;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Finds the orders that the checker accepts for a scenario, by brute force. After each callback it
 * tries to end the run, and tries every scheduled callback, both at once and after waiting for each
 * deadline.
 */
final class AcceptedOrders {
  private static final long MS = 1_000_000;

  /**
   * This is much more than the checker's tolerance, and much less than the gap to any other
   * deadline.
   */
  private static final long LATE = 10 * MS;

  private final Scenario scenario;
  private final Set<List<String>> orders = new HashSet<>();

  private AcceptedOrders(Scenario scenario) {
    this.scenario = scenario;
  }

  static Set<List<String>> of(Scenario scenario) {
    AcceptedOrders search = new AcceptedOrders(scenario);
    search.goOn(search.played(List.of(), 0, 0));
    return search.orders;
  }

  private void goOn(List<Event> events) {
    if (Checker.check(new Trace(scenario, events, Trace.Ending.CUT)).isPresent()) {
      return;
    }
    Trace ended = new Trace(scenario, events, Trace.Ending.ENDED);
    if (Checker.check(ended).isEmpty()) {
      orders.add(ended.order());
    }
    long now = events.get(events.size() - 1).to();
    Set<Long> times = new TreeSet<>(Set.of(now));
    events.stream()
        .filter(
            event -> scenario.kind(event.callback()).isTimer() && event.type() != Event.Type.END)
        .map(
            event ->
                event.from() + (long) (scenario.callback(event.callback()).delayMs() * MS) + LATE)
        .filter(time -> time > now)
        .forEach(times::add);
    for (int id = 1; id < scenario.size(); id++) {
      if (count(events, Event.Type.SCHEDULE, id) > 0
          && count(events, Event.Type.BEGIN, id) < scenario.callback(id).runs().size()) {
        for (long time : times) {
          goOn(played(events, id, time));
        }
      }
    }
  }

  private static int count(List<Event> events, Event.Type type, int id) {
    return (int)
        events.stream().filter(event -> event.type() == type && event.callback() == id).count();
  }

  private List<Event> played(List<Event> before, int id, long start) {
    List<Event> events = new ArrayList<>(before);
    long now = start;
    events.add(Event.at(Event.Type.BEGIN, id, now));
    for (Step step : scenario.callback(id).steps(count(before, Event.Type.BEGIN, id))) {
      if (step.op() == Step.Op.BLOCK) {
        now += step.value() * MS;
      } else if (step.op() == Step.Op.EXIT
          || step.op() == Step.Op.SCHEDULE
          || (step.op().hasTarget() && count(events, Event.Type.SCHEDULE, step.value()) > 0)) {
        events.add(
            Event.at(
                Event.Type.valueOf(step.op().name()),
                step.op() == Step.Op.EXIT ? id : step.value(),
                now));
      }
    }
    events.add(Event.at(Event.Type.END, id, now));
    return events;
  }
}
