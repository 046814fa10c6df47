package dev.loopspec.benchmarks;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;

/** The median of some figures, and their lower and upper quartiles. */
record Spread(double median, double low, double high) {
  static Spread of(double[] figures) {
    double[] sorted = figures.clone();
    Arrays.sort(sorted);
    return new Spread(quantile(sorted, 0.5), quantile(sorted, 0.25), quantile(sorted, 0.75));
  }

  /**
   * The spread of the ratios {@code dividends[i] / divisors[i]}. Both times of a ratio come from
   * the same round, so a temporary slowdown of the machine affects both.
   */
  static Spread ofRatios(double[] dividends, double[] divisors) {
    return of(
        IntStream.range(0, dividends.length)
            .mapToDouble(round -> dividends[round] / divisors[round])
            .toArray());
  }

  private static double quantile(double[] sorted, double share) {
    double place = share * (sorted.length - 1);
    double below = sorted[(int) place];
    return below + (sorted[(int) Math.ceil(place)] - below) * (place % 1);
  }

  String asRatio() {
    return String.format(Locale.ROOT, "%.2fx (%.2f-%.2f)", median, low, high);
  }
}
