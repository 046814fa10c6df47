package dev.loopspec.internal.conformance.confirm;

import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Trace;
import java.util.List;
import java.util.Optional;

/**
 * How long the loop waited before the last callback of a run.
 *
 * @param event the index of the event at which the last callback began
 * @param callback the id of the last callback
 * @param idle nanoseconds from the end of the previous callback to the start of the last one
 * @param late nanoseconds by which the last callback was late. They are counted from when it became
 *     due, or from the end of the previous callback if that was later
 */
record LastWait(int event, int callback, long idle, long late) {
  private static final long MS = 1_000_000;

  /**
   * Returns empty unless the run ended normally, and ran at least one callback after the main
   * script.
   */
  static Optional<LastWait> of(Trace trace) {
    List<Event> events = trace.events();
    int last = events.size() - 1;
    while (last > 0 && !events.get(last).isBegin()) {
      last--;
    }
    if (last <= 0
        || (trace.ending() != Trace.Ending.ENDED && trace.ending() != Trace.Ending.SETTLED)) {
      return Optional.empty();
    }
    Event begin = events.get(last);
    long idleFrom = events.get(last - 1).to();
    long armed =
        events.subList(0, last).stream()
            .filter(event -> event.callback() == begin.callback() && event.type() != Event.Type.END)
            .mapToLong(Event::to)
            .max()
            .orElse(idleFrom);
    long due = armed + (long) (trace.scenario().callback(begin.callback()).delayMs() * MS);
    return Optional.of(
        new LastWait(
            last,
            begin.callback(),
            begin.from() - idleFrom,
            begin.from() - Math.max(idleFrom, due)));
  }
}
