package dev.loopspec.check;

import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tells whether a run put a rule to the test. A rule binds at a moment if something else could have
 * happened there that the checker would have refused for that rule's sake.
 */
public final class Binding {
  /** The work grows with the cube of a trace's length, and every rule has a short fixture. */
  private static final int LONGEST_TRACE = 120;

  private Binding() {}

  /** Whether the trace is short enough to be asked about. */
  public static boolean canTell(Trace trace) {
    return trace.events().size() <= LONGEST_TRACE;
  }

  /** Whether the rule bound at any moment of a trace, with some other rules waived. */
  public static boolean bound(Rule rule, Trace trace, Set<Rule> waived) {
    Set<Rule> without = EnumSet.of(rule);
    without.addAll(waived);
    List<Event> events = trace.events();
    return canTell(trace)
        && IntStream.rangeClosed(1, events.size())
            .boxed()
            .flatMap(kept -> alternatives(trace, kept))
            .anyMatch(
                other ->
                    Checker.check(other, waived).isPresent()
                        && Checker.check(other, without).isEmpty());
  }

  /** Each way of going on from the first events of a trace. */
  private static Stream<Trace> alternatives(Trace trace, int kept) {
    Scenario scenario = trace.scenario();
    List<Event> prefix = trace.events().subList(0, kept);
    Event last = prefix.get(kept - 1);
    long next = kept < trace.events().size() ? trace.events().get(kept).from() : last.to();
    Stream.Builder<Trace> others = Stream.builder();
    others.add(new Trace(scenario, prefix, Trace.Ending.STALLED));
    if (last.type() == Event.Type.END) {
      others.add(new Trace(scenario, prefix, Trace.Ending.ENDED));
      others.add(trace.continuedBy(kept, Event.at(Event.Type.BEGIN_ELSEWHERE, 0, next)));
      prefix.stream()
          .filter(event -> event.type() == Event.Type.SCHEDULE)
          .forEach(
              scheduled -> {
                others.add(
                    trace.continuedBy(
                        kept, Event.at(Event.Type.BEGIN, scheduled.callback(), last.to())));
                others.add(
                    trace.continuedBy(
                        kept,
                        Event.at(
                            Event.Type.BEGIN, scheduled.callback(), next + Trace.NEAR.toNanos())));
              });
    } else if (last.type() == Event.Type.SCHEDULE) {
      others.add(trace.continuedBy(kept, Event.at(Event.Type.BEGIN, last.callback(), next)));
    }
    return others.build();
  }
}
