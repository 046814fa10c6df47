package dev.loopspec.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Times each workload on the reference loop and on the other loops. The loops run one at a time,
 * and a different loop goes first in each round.
 */
final class Race {
  private static final int WARM_UP_PASSES = 3;

  private Race() {}

  /** Compares the first contestant, which must be the reference loop, with each of the others. */
  static List<Comparison> run(List<Contestant> contestants, List<Workload> workloads, int rounds)
      throws IOException {
    // Every workload warms up before any is timed. Otherwise the JIT would optimise the loop for
    // the first workload's callback alone.
    for (int pass = 1; pass <= WARM_UP_PASSES; pass++) {
      System.err.println("warming up, " + pass + " of " + WARM_UP_PASSES);
      for (Workload workload : workloads) {
        play(contestants, workload, 1);
      }
    }
    List<Comparison> comparisons = new ArrayList<>();
    for (Workload workload : workloads) {
      System.err.println("timing " + workload);
      double[][] nanos = play(contestants, workload, rounds);
      for (int peer = 1; peer < contestants.size(); peer++) {
        comparisons.add(Comparison.of(workload, contestants.get(peer).name, nanos[0], nanos[peer]));
      }
    }
    return comparisons;
  }

  private static double[][] play(List<Contestant> contestants, Workload workload, int rounds)
      throws IOException {
    double[][] nanos = new double[contestants.size()][rounds];
    for (int round = 0; round < rounds; round++) {
      for (int place = 0; place < contestants.size(); place++) {
        int next = (round + place) % contestants.size();
        nanos[next][round] = contestants.get(next).nanosEach(workload, workload.count);
      }
    }
    return nanos;
  }
}
