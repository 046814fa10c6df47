package dev.loopspec.internal.recorder.schedules;

import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The choices that make one run, as control-schedule.cjs reads them. Whatever is not named goes the
 * usual way.
 *
 * @param items for {@code c3}, the option of the third choice; for {@code t5}, how late the fifth
 *     reading of the clock is; for {@code w2}, how long the second stretch of work takes; and the
 *     keys below
 */
public record Schedule(SortedMap<String, Long> items) {
  /** The date at the start, in seconds. */
  static final String DATE = "d";

  /** Requests on files may execute late. */
  static final String LATE_FILES = "e";

  /** Real time is measured from this entry of the log on. */
  static final String MEASURES_FROM = "n";

  static final String RANDOM_SEED = "r";

  static final Schedule USUAL = new Schedule(new TreeMap<>());

  private static final String USUAL_TEXT = "usual";
  private static final Pattern ITEM = Pattern.compile("([ctw]\\d{1,7}|[der])x(\\d{1,15})");

  /**
   * Reads what {@link #toString} wrote.
   *
   * @throws IllegalArgumentException if it is anything else
   */
  public static Schedule parse(String text) {
    SortedMap<String, Long> items = new TreeMap<>();
    for (String item :
        text.strip().equals(USUAL_TEXT) ? new String[0] : text.strip().split("-", -1)) {
      Matcher parts = ITEM.matcher(item);
      if (!parts.matches()) {
        throw new IllegalArgumentException(
            "'" + text + "' is no schedule; give the text that explain printed after --replay");
      }
      items.put(parts.group(1), Long.parseLong(parts.group(2)));
    }
    return new Schedule(items);
  }

  Schedule with(String key, long value) {
    SortedMap<String, Long> more = new TreeMap<>(items);
    more.put(key, value);
    return new Schedule(more);
  }

  Schedule only(Predicate<String> keys) {
    SortedMap<String, Long> fewer = new TreeMap<>(items);
    fewer.keySet().removeIf(keys.negate());
    return new Schedule(fewer);
  }

  /** A word that no shell changes. */
  @Override
  public String toString() {
    return items.isEmpty()
        ? USUAL_TEXT
        : items.entrySet().stream()
            .map(item -> item.getKey() + "x" + item.getValue())
            .collect(Collectors.joining("-"));
  }
}
