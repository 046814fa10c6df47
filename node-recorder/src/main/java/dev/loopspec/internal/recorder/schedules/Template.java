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
 * The lines of an output, with a slot for each number or date that can vary. A number gets a slot
 * only if runs with the same schedule show that it moves with the clock, or that it differs for
 * some unknown reason. Any other number is compared as text.
 */
final class Template {
  /**
   * To find out which numbers are times, the script is run with a clock that jumps ahead by this
   * much at each read, and then again with twice this.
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
   * A printed duration. It is {@code least} with no pause, and changes by {@code perGainMs} for
   * each millisecond that the clock jumps.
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

  /** The lines without their numbers and dates. */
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
   * Compares with a second run under the same schedule. Any number that differs becomes a slot that
   * accepts any value.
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
   * Compares with two runs whose date is different and whose clock jumps ahead, by twice as much in
   * the second. The numbers that follow the clock become slots.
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

  /** Lowers the least value of each time, if a matching run has printed a smaller one. */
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
   * How many milliseconds the clock must jump at each read for the script to print the times in
   * these lines. It is empty if the lines do not match, or if no pause could explain the times.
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
      // The clock is tried in whole milliseconds, so a time can be shorter by a fraction of one.
      if (gain <= -1
          || (slot.getValue() == Wildcard.NOISE && !other.equals(values.get(slot.getKey())))) {
        return OptionalLong.empty();
      }
      most = Math.max(most, gain);
    }
    return OptionalLong.of((long) Math.ceil(most));
  }
}
