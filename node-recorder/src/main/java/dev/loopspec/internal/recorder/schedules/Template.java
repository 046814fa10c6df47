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
 * The lines of an output, with a slot for each number or date in them that is not mere text. A
 * number is text unless runs that are otherwise the same have shown that it moves with the clock,
 * or that it differs for no known reason.
 */
final class Template {
  /** How far the clock gains at each read in the first probe. In the second it is twice that. */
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

  /** A duration, which a pause can only move away from {@code least}. */
  private record Time(double perGainMs, double least) implements Slot {}

  private enum Wildcard implements Slot {
    DATE,
    /** Such as a process id. Nothing is known of which values it can have. */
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

  /** Learns from a run under the very same schedule. */
  void addNoise(List<String> again) {
    if (shape.equals(shape(again))) {
      List<String> others = values(again);
      IntStream.range(0, values.size())
          .filter(at -> !values.get(at).equals(others.get(at)))
          .forEach(at -> slots.put(at, Wildcard.NOISE));
    }
  }

  /** Learns from two runs on other dates, with clocks that gain at one and at two times a rate. */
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

  /** A status or a flag may change with the clock too, but not by equal steps. */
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

  /** Whether some lines differ from these in their slots at most. */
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

  /** Learns how short each time can be, from a run that fits. */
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
   * By how many milliseconds the clock must gain at each read for the times in some lines to come
   * about. It is empty if the lines do not fit, or no pause can explain them.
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
