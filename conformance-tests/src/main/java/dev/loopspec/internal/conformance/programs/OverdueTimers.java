package dev.loopspec.internal.conformance.programs;

import dev.loopspec.internal.spec.check.RuleId;
import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A program in which several timers become due while one callback blocks the thread. That callback
 * then queues more work, which must run after the timers. A loop that treats a timer as due too
 * late runs that work first. So the test needs no measurement of lateness, and a slow machine
 * cannot make it fail.
 *
 * @param delays the delays of the timers in milliseconds, the longest first
 * @param by the kind of the blocking callback, and of the work that it queues
 */
public record OverdueTimers(List<Integer> delays, Kind by) implements Program {
  /**
   * How long the callback keeps blocking after the timers are due. The spec lets a loop's clock lag
   * by 2 ms, and this is 1 ms more.
   */
  private static final int MARGIN_MS = 3;

  @Override
  public Scenario scenario() {
    Draft draft = new Draft();
    int arming = draft.add(0, by);
    draft.step(arming, Step.log(label(arming)));
    for (int index = 0; index < delays.size(); index++) {
      int timer = draft.add(arming, Kind.TIMEOUT, delays.get(index));
      draft.step(timer, Step.log(label(timer)));
      draft.block(
          arming,
          (long) delays.get(index)
              - (index + 1 < delays.size() ? delays.get(index + 1) : -MARGIN_MS));
    }
    int after = draft.add(arming, by);
    return draft.step(after, Step.log(label(after))).scenario();
  }

  private String label(int callback) {
    return callback == 1
        ? "armed"
        : callback - 2 < delays.size() ? delays.get(callback - 2) + "ms" : "after";
  }

  @Override
  public Optional<Rule> purpose() {
    return Optional.of(RuleId.TIMERS_RUN_WHEN_DUE.rule());
  }

  /**
   * Returns programs that each have only one of the timers that were late, the shortest delay
   * first.
   */
  @Override
  public Stream<Program> simpler(Trace failed, Violation violation) {
    Set<Integer> ran =
        failed.events().stream()
            .limit(violation.event())
            .filter(Event::isBegin)
            .map(Event::callback)
            .collect(Collectors.toSet());
    return IntStream.iterate(
            delays.size() - 1, index -> index >= 0 && delays.size() > 1, index -> index - 1)
        .filter(index -> !ran.contains(index + 2) || index + 2 == violation.callback())
        .mapToObj(index -> new OverdueTimers(List.of(delays.get(index)), by));
  }
}
