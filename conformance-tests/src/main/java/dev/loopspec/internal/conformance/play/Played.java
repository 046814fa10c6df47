package dev.loopspec.internal.conformance.play;

import dev.loopspec.internal.conformance.evidence.Evidence;
import dev.loopspec.internal.conformance.plan.axes.Probe;
import java.util.List;
import java.util.stream.Stream;

/**
 * The result of running a batch of programs once, before any doubtful run is repeated.
 *
 * @param evidence the runs that were kept, and the sizes that the large stress programs reached
 * @param serialRaces the tests for races in which the threads hardly ever ran at the same moment,
 *     so that a race could easily have been missed
 */
public record Played(Evidence evidence, List<Probe> serialRaces) {
  static final Played NOTHING = of(Evidence.NONE);

  static Played of(Evidence evidence) {
    return new Played(evidence, List.of());
  }

  /** Combines several results into one, keeping their order. */
  static Played sum(List<Played> parts) {
    return parts.stream()
        .reduce(
            NOTHING,
            (sum, part) ->
                new Played(
                    sum.evidence.plus(part.evidence),
                    Stream.concat(sum.serialRaces.stream(), part.serialRaces.stream()).toList()));
  }
}
