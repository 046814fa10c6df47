package dev.loopspec.internal.conformance.play;

import dev.loopspec.internal.conformance.evidence.Evidence;
import dev.loopspec.internal.conformance.plan.axes.Probe;
import java.util.List;
import java.util.stream.Stream;

/**
 * The result of playing a batch once, before any run is confirmed.
 *
 * @param evidence the runs that were kept, and how far the large programs got
 * @param serialRaces the races whose threads hardly ever ran at once, so that they showed little
 */
public record Played(Evidence evidence, List<Probe> serialRaces) {
  static final Played NOTHING = of(Evidence.NONE);

  static Played of(Evidence evidence) {
    return new Played(evidence, List.of());
  }

  /** The parts together, in order. */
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
