package dev.loopspec.internal.recorder.schedules;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The numbers in an output, and how far each has been seen to vary with the clock. */
final class Numbers {
  private static final Pattern DATE =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\d([T ]\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?)?|\\b\\d\\d?:\\d\\d:\\d\\d(\\.\\d+)?( [AP]M)?|\\b[12]\\d{12}\\b");
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

  private final double[] least;
  private final double[] most;

  Numbers(List<String> lines) {
    this.least = in(lines);
    this.most = least.clone();
  }

  /** The lines without their dates and numbers. */
  static List<String> shape(List<String> lines) {
    return lines.stream().map(line -> NUMBER.matcher(withoutDates(line)).replaceAll("#")).toList();
  }

  static boolean haveDates(List<String> lines) {
    return lines.stream().anyMatch(DATE.asPredicate());
  }

  private static String withoutDates(String line) {
    return DATE.matcher(line).replaceAll("<date>");
  }

  private static double[] in(List<String> lines) {
    return lines.stream()
        .flatMap(line -> NUMBER.matcher(withoutDates(line)).results())
        .mapToDouble(found -> Double.parseDouble(found.group()))
        .toArray();
  }

  /** Adds lines of the same shape. A number that varies for no reason of time may be anything. */
  void add(List<String> lines, boolean byTheClock) {
    double[] numbers = in(lines);
    for (int at = 0; at < Math.min(numbers.length, least.length); at++) {
      least[at] =
          byTheClock || numbers[at] == most[at]
              ? Math.min(least[at], numbers[at])
              : Double.NEGATIVE_INFINITY;
      most[at] = Math.max(most[at], numbers[at]);
    }
  }

  boolean vary() {
    return !Arrays.equals(least, most);
  }

  /**
   * Whether a pause could make these of lines of the same shape: it can only make a time longer.
   */
  boolean allow(List<String> lines) {
    double[] numbers = in(lines);
    return numbers.length == least.length
        && IntStream.range(0, numbers.length)
            .allMatch(
                at -> least[at] == most[at] ? numbers[at] == least[at] : numbers[at] >= least[at]);
  }
}
