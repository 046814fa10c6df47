package dev.loopspec.internal.reference.search;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.CRC32;

/**
 * The choices that determine one run of a program, such as which task runs next. Any choice that is
 * not listed takes its default option.
 *
 * <p>A user can repeat the run by giving the schedule's text form, the "replay text". In that text,
 * {@code c3x1} says that the third choice takes option 1, and {@code r4} says that the setting
 * {@code r} is 4. The last item is a checksum, so that a mistyped text is refused.
 *
 * @param items the value for each key. A key is a letter, such as {@code r}, or a letter and a
 *     number, such as {@code c3}.
 */
public record Schedule(SortedMap<String, Long> items) {
  /** The schedule in which every choice takes its default. */
  public static final Schedule USUAL = new Schedule(new TreeMap<>());

  private static final String USUAL_TEXT = "usual";
  private static final Pattern ITEM = Pattern.compile("(?:([a-z]\\d{1,9})x|([a-z]))(\\d{1,15})");
  private static final int CHECKSUMS = 10_000;

  /** The key for a choice, such as {@code c3} for the third. Choices are counted from 1. */
  public static String choice(int number) {
    return "c" + number;
  }

  /**
   * The number in the key of a choice, such as 3 for {@code c3}.
   *
   * @throws IllegalArgumentException if the key is not that of a choice. Such keys belong to the
   *     schedules of Node scripts.
   */
  public static int numberOfChoice(String key) {
    if (!key.matches("c\\d+")) {
      throw new IllegalArgumentException(
          "this replay text is for a script, not for a Java program");
    }
    return Integer.parseInt(key.substring(1));
  }

  /**
   * Parses a replay text, as written by {@link #toString}.
   *
   * @throws IllegalArgumentException if the text is not a valid replay text
   */
  public static Schedule parse(String text) {
    SortedMap<String, Long> items = new TreeMap<>();
    String[] words = text.strip().split("-", -1);
    for (String word : Arrays.asList(words).subList(0, words.length - 1)) {
      Matcher parts = ITEM.matcher(word);
      if (parts.matches()) {
        items.put(parts.group(parts.group(1) == null ? 2 : 1), Long.parseLong(parts.group(3)));
      }
    }
    Schedule schedule = new Schedule(items);
    if (!schedule.toString().equals(text.strip())) {
      throw new IllegalArgumentException(
          "'"
              + text
              + "' is not a replay text of this version of loopspec, or is mistyped; copy the whole replay text again");
    }
    return schedule;
  }

  /** The value for a key, or empty if the schedule does not have that key. */
  public Optional<Long> get(String key) {
    return Optional.ofNullable(items.get(key));
  }

  /** Returns a copy of this schedule in which the key has the given value. */
  public Schedule with(String key, long value) {
    SortedMap<String, Long> more = new TreeMap<>(items);
    more.put(key, value);
    return new Schedule(more);
  }

  /** Returns a copy of this schedule with only the items whose keys match the predicate. */
  public Schedule only(Predicate<String> keys) {
    SortedMap<String, Long> fewer = new TreeMap<>(items);
    fewer.keySet().removeIf(keys.negate());
    return new Schedule(fewer);
  }

  /** The replay text. It contains no character that a shell would interpret. */
  @Override
  public String toString() {
    if (items.isEmpty()) {
      return USUAL_TEXT;
    }
    String text =
        items.entrySet().stream()
            .map(item -> item.getKey() + (item.getKey().length() > 1 ? "x" : "") + item.getValue())
            .collect(Collectors.joining("-"));
    CRC32 checksum = new CRC32();
    checksum.update(text.getBytes(StandardCharsets.US_ASCII));
    return text + "-k" + checksum.getValue() % CHECKSUMS;
  }
}
