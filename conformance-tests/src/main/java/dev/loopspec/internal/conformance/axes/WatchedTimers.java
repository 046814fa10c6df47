package dev.loopspec.internal.conformance.axes;

import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Timers that wait while a chain of short ones keeps the loop turning, and are then cancelled. So a
 * delay of any length is shown not to be early, for no more waiting than the chain takes.
 *
 * @param delays their delays, in the order that they are armed
 * @param beats the length of the chain; with none, every timer is waited for
 * @param beatMs the delay of each link
 */
record WatchedTimers(List<Integer> delays, int beats, int beatMs) implements Program {
  private static final int SPARE_BEATS = 5;

  @Override
  public Scenario scenario() {
    Draft draft = new Draft();
    delays.forEach(delay -> draft.add(0, Kind.TIMEOUT, delay));
    int last = 0;
    for (int beat = 0; beat < beats; beat++) {
      last = draft.add(last, Kind.TIMEOUT, beatMs);
    }
    for (int timer = 1; beats > 0 && timer <= delays.size(); timer++) {
      draft.step(last, Step.Op.CANCEL, timer);
    }
    return draft.scenario();
  }

  @Override
  public String script() {
    return "const timers = "
        + delays
        + ".map((ms) => setTimeout(() => console.log(`${ms}ms`), ms));\n"
        + (beats == 0
            ? ""
            : String.format(
                Locale.ROOT,
                """
            function beat(i) {
              setTimeout(() => { console.log('beat' + i); if (i < %d) beat(i + 1); else timers.forEach(clearTimeout); }, %d);
            }
            beat(1);
            """,
                beats,
                beatMs));
  }

  @Override
  public String label(int callback, int run) {
    return callback <= delays.size()
        ? delays.get(callback - 1) + "ms"
        : "beat" + (callback - delays.size());
  }

  /** Only the timers that had a part in it, watched for no longer than it took. */
  @Override
  public Stream<Program> simpler(Trace failed, Violation violation) {
    List<Integer> involved =
        IntStream.of(violation.callback(), violation.other())
            .filter(id -> id > 0 && id <= delays.size())
            .sorted()
            .mapToObj(id -> delays.get(id - 1))
            .toList();
    int beatsSoFar =
        (int)
            failed.events().stream()
                .limit(violation.event() + 1L)
                .filter(event -> event.isBegin() && event.callback() > delays.size())
                .count();
    int half = delays.size() / 2;
    return Stream.concat(
            shortestThatWasEarly(failed).stream(),
            Stream.of(involved, delays.subList(0, half), delays.subList(half, delays.size()))
                .map(
                    some ->
                        new WatchedTimers(some, Math.min(beats, beatsSoFar + SPARE_BEATS), beatMs)))
        .filter(simpler -> simpler.delays.size() < delays.size())
        .distinct()
        .map(Program.class::cast);
  }

  private Optional<WatchedTimers> shortestThatWasEarly(Trace failed) {
    long start = failed.events().isEmpty() ? 0 : failed.events().get(0).from();
    ToIntFunction<Event> delay = begin -> delays.get(begin.callback() - 1);
    ToLongFunction<Event> afterMs = begin -> Duration.ofNanos(begin.from() - start).toMillis();
    return failed.events().stream()
        .filter(
            event -> event.isBegin() && event.callback() > 0 && event.callback() <= delays.size())
        .filter(begin -> afterMs.applyAsLong(begin) < delay.applyAsInt(begin) - beatMs)
        .min(Comparator.comparingInt(delay))
        .map(
            begin ->
                new WatchedTimers(
                    List.of(delay.applyAsInt(begin)),
                    (int) Math.min(beats, afterMs.applyAsLong(begin) / beatMs + SPARE_BEATS),
                    beatMs));
  }
}
