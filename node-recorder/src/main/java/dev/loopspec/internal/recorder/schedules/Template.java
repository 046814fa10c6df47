package dev.loopspec.internal.recorder.schedules;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The lines of an output, with a placeholder ("slot") for each number or date that can vary from
 * run to run. To find those numbers, the script is rerun with the same order of events. A number
 * gets a slot only if those runs show that it follows the clock, or that it differs for some
 * unknown reason. Any other number is compared as text.
 */
final class Template {
  /**
   * To find out which numbers are times, the script is run with a clock that jumps ahead by this
   * many milliseconds at each read, and then again with jumps twice as large.
   */
  static final int PROBE_GAIN_MS = 3;

  private static final String DAY = "(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)";
  private static final String TIME_OF_DAY = "\\d\\d?:\\d\\d:\\d\\d(?:\\.\\d+)?";
  private static final Pattern DATE =
      Pattern.compile(
          String.join(
              "|",
              "\\d{4}-\\d\\d-\\d\\d(?:[T ]" + TIME_OF_DAY + ")?",
              DAY + ",? (?:\\d\\d \\w{3}|\\w{3} \\d\\d) \\d{4}",
              "\\b" + TIME_OF_DAY + "(?:\\s[AP]M)?",
              "\\b[12]\\d{9}(?:\\d{3})?(?:\\.\\d+)?\\b"));
  private static final Pattern VALUE = Pattern.compile(DATE + "|-?\\d+(?:\\.\\d+)?");

  private sealed interface Slot {}

  /**
   * A printed duration. {@code least} is its value when nothing is slow. The value changes by
   * {@code perGainMs} for each millisecond by which the clock jumps at each read.
   */
  private record Time(double perGainMs, double least) implements Slot {}

  private enum Wildcard implements Slot {
    DATE,
    /**
     * A number that differs from run to run for no known reason, such as a process id. It may have
     * any value.
     */
    NOISE
  }

  private final List<String> shape;
  private final List<String> values;
  private final Map<Integer, Slot> slots = new HashMap<>();

  Template(List<String> lines) {
    this.shape = shape(lines);
    this.values = values(lines);
  }

  /** Returns the lines with each number and date replaced by the same placeholder. */
  static List<String> shape(List<String> lines) {
    return lines.stream().map(line -> VALUE.matcher(line).replaceAll("\0")).toList();
  }

  private static List<String> values(List<String> lines) {
    return lines.stream()
        .flatMap(line -> VALUE.matcher(line).results())
        .map(MatchResult::group)
        .toList();
  }

  boolean hasValues() {
    return !values.isEmpty();
  }

  boolean varies() {
    return !slots.isEmpty();
  }

  /**
   * Compares these lines with the output of an exact repeat of the run. Any number that differs
   * becomes a slot that accepts any value.
   */
  void addNoise(List<String> again) {
    if (shape.equals(shape(again))) {
      List<String> others = values(again);
      IntStream.range(0, values.size())
          .filter(at -> !values.get(at).equals(others.get(at)))
          .forEach(at -> slots.put(at, Wildcard.NOISE));
    }
  }

  /**
   * Compares these lines with the outputs of two runs that had a different date and a clock that
   * jumps ahead. The jumps in the second run were twice as large as in the first. The numbers that
   * follow the clock become slots.
   */
  void addTimes(List<String> firstProbe, List<String> secondProbe) {
    if (!shape.equals(shape(firstProbe)) || !shape.equals(shape(secondProbe))) {
      return;
    }
    List<String> first = values(firstProbe);
    List<String> second = values(secondProbe);
    for (int at = 0; at < values.size(); at++) {
      int index = at;
      slotFor(values.get(at), first.get(at), second.get(at))
          .ifPresent(slot -> slots.putIfAbsent(index, slot));
    }
  }

  /**
   * A number counts as a time only if it grows by equal steps over the three runs. A status code or
   * a flag may also change with the clock, but not in that way.
   */
  private static Optional<Slot> slotFor(String base, String first, String second) {
    if (Stream.of(base, first, second).anyMatch(DATE.asMatchPredicate())) {
      return base.equals(first) ? Optional.empty() : Optional.of(Wildcard.DATE);
    }
    double step = Double.parseDouble(first) - Double.parseDouble(base);
    double nextStep = Double.parseDouble(second) - Double.parseDouble(first);
    double lastDigit = new BigDecimal(base).ulp().doubleValue();
    boolean isLinear = Math.abs(nextStep - step) <= Math.abs(step) / 10;
    return isLinear
            && Math.abs(step) > 2.5 * Math.min(lastDigit, new BigDecimal(first).ulp().doubleValue())
        ? Optional.of(new Time(step / PROBE_GAIN_MS, Double.parseDouble(base)))
        : Optional.empty();
  }

  /** Whether the given lines equal these, apart from the values in the slots. */
  boolean fits(List<String> lines) {
    if (!shape.equals(shape(lines))) {
      return false;
    }
    List<String> others = values(lines);
    return IntStream.range(0, values.size())
        .allMatch(
            at ->
                values.get(at).equals(others.get(at))
                    || slots.get(at) == Wildcard.NOISE
                    || (slots.containsKey(at)
                        && (slots.get(at) == Wildcard.DATE)
                            == DATE.matcher(others.get(at)).matches()));
  }

  /**
   * If the given lines match this template and show a shorter duration in some slot, lowers that
   * slot's {@code least} value.
   */
  void widen(List<String> lines) {
    if (fits(lines)) {
      List<String> others = values(lines);
      slots.replaceAll(
          (at, slot) ->
              slot instanceof Time time && gain(time, others.get(at)) < 0
                  ? new Time(time.perGainMs, Double.parseDouble(others.get(at)))
                  : slot);
    }
  }

  private static double gain(Time time, String value) {
    return (Double.parseDouble(value) - time.least) / time.perGainMs;
  }

  /**
   * Returns how many milliseconds the clock must jump at each read for the script to print the
   * durations in these lines. The result is empty if the lines do not match, or if no jump could
   * explain their numbers.
   */
  OptionalLong gainFor(List<String> lines) {
    if (!fits(lines)) {
      return OptionalLong.empty();
    }
    List<String> others = values(lines);
    double most = 0;
    for (Map.Entry<Integer, Slot> slot : slots.entrySet()) {
      String other = others.get(slot.getKey());
      double gain = slot.getValue() instanceof Time time ? gain(time, other) : 0;
      // The search tries only whole milliseconds, so a real duration can be up to a millisecond
      // shorter than the shortest that we have seen.
      if (gain <= -1
          || (slot.getValue() == Wildcard.NOISE && !other.equals(values.get(slot.getKey())))) {
        return OptionalLong.empty();
      }
      most = Math.max(most, gain);
    }
    return OptionalLong.of((long) Math.ceil(most));
  }
}
