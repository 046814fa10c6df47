package dev.loopspec.benchmarks;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Compares the reference loop with one other loop (the peer) on one workload. A speedup above 1
 * means that the reference loop was faster.
 */
record Comparison(
    Workload workload, String peer, Spread speedup, double referenceNanos, double peerNanos) {
  static Comparison of(
      Workload workload, String peer, double[] referenceNanos, double[] peerNanos) {
    return new Comparison(
        workload,
        peer,
        Spread.ofRatios(peerNanos, referenceNanos),
        Spread.of(referenceNanos).median(),
        Spread.of(peerNanos).median());
  }

  static String json(List<Comparison> comparisons) {
    return comparisons.stream()
        .map(Comparison::jsonObject)
        .collect(Collectors.joining(",\n ", "[", "]"));
  }

  private String jsonObject() {
    return String.format(
        Locale.ROOT,
        "{\"workload\": \"%s\", \"peer\": \"%s\", \"speedup\": %.2f, \"low\": %.2f, \"high\": %.2f, \"referenceNanos\": %.1f, \"peerNanos\": %.1f}",
        workload,
        peer,
        speedup.median(),
        speedup.low(),
        speedup.high(),
        referenceNanos,
        peerNanos);
  }

  static String table(List<Comparison> comparisons) {
    String heading =
        String.format(
            "%-26s %-8s %12s %9s  speedup (quartiles)",
            "workload", "peer", "reference ns", "peer ns");
    return Stream.concat(Stream.of(heading), comparisons.stream().map(Comparison::row))
        .collect(Collectors.joining("\n"));
  }

  private String row() {
    return String.format(
        Locale.ROOT,
        "%-26s %-8s %12.1f %9.1f  %s",
        workload,
        peer,
        referenceNanos,
        peerNanos,
        speedup.asRatio());
  }
}
