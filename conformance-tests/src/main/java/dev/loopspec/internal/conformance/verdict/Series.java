package dev.loopspec.internal.conformance.verdict;

import dev.loopspec.internal.conformance.axes.Probe;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Plays probes one after another, all at a small size before any at a larger one. It stops at each
 * failure, so that the same failures are found in the same order however the threads are timed.
 */
final class Series {
  /** The time of a whole series, in limits of one run. */
  private static final int LIMITS_IN_ALL = 4;

  /** After a run that took this share of its limit, a larger one has no chance. */
  private static final int HOPELESS_SHARE = 3;

  /**
   * A run that the waived rules do not account for.
   *
   * @param run the run
   * @param holdsFor the largest size at which the same program passed, or 0
   */
  record Failed(ProbeRun run, int holdsFor) {}

  private record Turn(int probe, int level) {}

  private final List<Probe> probes;
  private final CasePlayer player;
  private final Consumer<ProbeRun> onPassed;
  private final Queue<Turn> turns = new ArrayDeque<>();
  private final BitSet givenUp = new BitSet();

  /** For a kind that was too slow or hung, the largest size that is still worth the time. */
  private final Map<Kind, Integer> tooMuch = new EnumMap<>(Kind.class);

  private Duration timeLeft;

  /** For playing a race again when the machine was too busy for it. */
  private Duration spareTime;

  private int spareTurns;

  Series(List<Probe> probes, Duration runLimit, CasePlayer player, Consumer<ProbeRun> onPassed) {
    this.probes = probes;
    this.player = player;
    this.onPassed = onPassed;
    this.spareTime = runLimit;
    this.spareTurns = probes.size();
    this.timeLeft = runLimit.multipliedBy(LIMITS_IN_ALL);
    int levels = probes.stream().mapToInt(probe -> probe.sizes().size()).max().orElse(0);
    for (int fromTop = levels; fromTop > 0; fromTop--) {
      for (int index = 0; index < probes.size(); index++) {
        int level = probes.get(index).sizes().size() - fromTop;
        if (level >= 0) {
          turns.add(new Turn(index, level));
        }
      }
    }
  }

  /** Plays on to the next failure, if there is one. */
  Optional<Failed> next(Set<Rule> waived) {
    for (Turn turn = turns.poll(); turn != null && !timeLeft.isNegative(); turn = turns.poll()) {
      Probe probe = probes.get(turn.probe);
      int size = probe.sizes().get(turn.level);
      Scenario sample = probe.program().resized(2).scenario();
      Kind firstKind = sample.kind(1);
      if (givenUp.get(turn.probe)
          || player.gaveUpOn(sample)
          || size > tooMuch.getOrDefault(firstKind, Integer.MAX_VALUE)) {
        continue;
      }
      long start = System.nanoTime();
      ProbeRun run = ProbeRun.of(probe, probe.program().resized(size), false, player);
      Duration took = Duration.ofNanos(System.nanoTime() - start);
      timeLeft = timeLeft.minus(took);
      if (run.hung() || (!run.isWhole() && turn.level > 0)) {
        tooMuch.merge(firstKind, run.hung() ? 0 : size / 2, Math::min);
      }
      givenUp.set(turn.probe, took.compareTo(probe.limit().dividedBy(HOPELESS_SHARE)) > 0);
      if (run.violation(waived).isPresent()) {
        givenUp.set(turn.probe);
        return Optional.of(
            new Failed(run, turn.level == 0 ? 0 : probe.sizes().get(turn.level - 1)));
      }
      onPassed.accept(run);
      if (run.hadNoChance() && spareTime.compareTo(took) > 0 && spareTurns-- > 0) {
        spareTime = spareTime.minus(took);
        givenUp.clear(turn.probe);
        turns.add(turn);
      }
    }
    return Optional.empty();
  }
}
