package dev.loopspec.internal.conformance.play;

import dev.loopspec.internal.conformance.evidence.Evidence;
import dev.loopspec.internal.conformance.evidence.Run;
import dev.loopspec.internal.conformance.plan.Case;
import dev.loopspec.internal.conformance.plan.axes.Effort;
import dev.loopspec.internal.conformance.plan.axes.Probe;
import dev.loopspec.internal.conformance.plan.axes.Reach;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Trace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Runs large stress programs ("probes") one after another. Every program is run at a small size
 * before any is run at a larger size. So if a slow loop runs out of time, only the large sizes are
 * skipped, and not whole programs.
 */
final class Series {
  /** The time limit of a whole series is this many times the limit of one run. */
  private static final int LIMITS_IN_ALL = 4;

  /**
   * If a run has used more than a third of its time limit, the next larger size is skipped, because
   * it could not finish in time.
   */
  private static final int HOPELESS_SHARE = 3;

  private final List<Probe> probes;
  private final Runner runner;
  private final Sieve sieve;

  private final List<Run> kept = new ArrayList<>();
  private final List<Probe> serialRaces = new ArrayList<>();
  private final Reach reach = new Reach();
  private final BitSet givenUp = new BitSet();

  /**
   * For each kind of callback on which the loop was too slow or hung, the largest size that is
   * still worth running.
   */
  private final Map<Kind, Integer> largest = new EnumMap<>(Kind.class);

  Series(List<Probe> probes, Runner runner, Sieve sieve) {
    this.probes = probes;
    this.runner = runner;
    this.sieve = sieve;
  }

  Played play(Effort effort) {
    long end = System.nanoTime() + effort.runLimit().multipliedBy(LIMITS_IN_ALL).toNanos();
    int levels = probes.stream().mapToInt(probe -> probe.sizes().size()).max().orElse(0);
    for (int fromTop = levels; fromTop > 0; fromTop--) {
      for (int index = 0; index < probes.size() && System.nanoTime() - end < 0; index++) {
        int level = probes.get(index).sizes().size() - fromTop;
        if (level >= 0 && !givenUp.get(index)) {
          givenUp.set(index, !playAt(probes.get(index), level));
        }
      }
    }
    return new Played(Evidence.of(kept, reach), serialRaces);
  }

  /**
   * Runs a probe at the size with index {@code level}. Returns whether the next larger size is
   * worth running.
   */
  private boolean playAt(Probe probe, int level) {
    int size = probe.sizes().get(level);
    Kind kind = probe.sample().kind(1);
    if (size > largest.getOrDefault(kind, Integer.MAX_VALUE)) {
      return false;
    }
    long start = System.nanoTime();
    Run run = runner.play(Case.of(probe, size)).orElse(null);
    Duration took = Duration.ofNanos(System.nanoTime() - start);
    if (run == null) {
      return false;
    }
    boolean wasCut = run.trace().ending() == Trace.Ending.CUT;
    if (run.hung() || (wasCut && level > 0)) {
      largest.merge(kind, run.hung() ? 0 : size / 2, Math::min);
    }
    if (sieve.isNews(run)) {
      Optional.of(run).filter(sieve::admits).ifPresent(kept::add);
      return false;
    }
    probe
        .credit()
        .note(
            reach,
            () -> run.source().program().progress(run.trace(), run.trace().events().size()),
            !wasCut && !run.hung());
    if (run.seen().oversleeps() > 0) {
      kept.add(run);
    }
    if (probe.isRace() && run.seen().wasSerial()) {
      serialRaces.add(probe);
    }
    return took.compareTo(probe.conditions().limit().dividedBy(HOPELESS_SHARE)) <= 0;
  }
}
