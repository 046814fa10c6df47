package dev.loopspec.internal.conformance.plan.axes;

import dev.loopspec.internal.harness.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * All the large stress programs ("probes") for one loop. They are grouped into series, and the
 * probes of a series run one after another.
 *
 * @param beside the series that can run at the same time as each other and as other scenarios
 * @param alone the series that needs the machine to itself
 */
public record Probes(List<List<Probe>> beside, List<Probe> alone) {
  private static final int RANDOM_SERIES = 3;

  /** A random program has at most {@code effort.callbacks()} divided by this many callbacks. */
  private static final int RANDOM_SHARE = 10;

  /**
   * Returns the probes for the given axes (size, time, threads), without those that need a
   * capability that the loop lacks.
   */
  public static Probes of(Subject subject, Set<Axis> axes, Effort effort, long seed) {
    if (effort.callbacks() == 0) {
      return new Probes(List.of(), List.of());
    }
    SizeProbes size = new SizeProbes(subject, effort);
    ThreadProbes threads = new ThreadProbes(subject, effort, seed);
    // The order matters, because the failure message shows the first probe that fails. The probes
    // that fill a queue come first. They make the best examples, because the size at which they
    // fail does not depend on timing.
    List<List<Probe>> series =
        new ArrayList<>(
            List.of(size.ofFullQueues(), size.ofTimers(), size.ofQueuesInUse(), size.ofMixtures()));
    Stream.concat(TimeProbes.of(subject, effort, seed).stream(), threads.slowIo().stream())
        .forEach(probe -> series.add(List.of(probe)));
    Random random = new Random(seed);
    for (int count = 0; count < RANDOM_SERIES; count++) {
      series.add(
          Stream.generate(
                  () -> new RandomRounds(random, subject).rounds(effort.callbacks() / RANDOM_SHARE))
              .limit((effort.randomPrograms() + count) / RANDOM_SERIES)
              .flatMap(Optional::stream)
              .map(rounds -> Probe.once(Axis.SIZE, rounds, effort.runLimit(), Probe.Credit.NONE))
              .toList());
    }
    UnaryOperator<List<Probe>> playable =
        probes ->
            probes.stream()
                .filter(
                    probe ->
                        axes.contains(probe.axis())
                            && subject.capabilities().containsAll(probe.sample().needs()))
                .toList();
    return new Probes(
        series.stream().map(playable).filter(probes -> !probes.isEmpty()).toList(),
        playable.apply(threads.races()));
  }
}
