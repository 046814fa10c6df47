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
 * The choices that make one run, and the text by which a user replays it. Any choice that is not
 * listed takes its default.
 *
 * <p>In the text, {@code c3x1} says that the third choice takes option 1, and {@code r4} that the
 * setting {@code r} is 4. The last item is a checksum, so that a mistyped text is refused.
 *
 * @param items the values by their keys, each of which is a letter with or without a number
 */
public record Schedule(SortedMap<String, Long> items) {
  /** The schedule in which every choice takes its default. */
  public static final Schedule USUAL = new Schedule(new TreeMap<>());

  private static final String USUAL_TEXT = "usual";
  private static final Pattern ITEM = Pattern.compile("(?:([a-z]\\d{1,9})x|([a-z]))(\\d{1,15})");
  private static final int CHECKSUMS = 10_000;

  /** The key of a choice, counted from 1. */
  public static String choice(int number) {
    return "c" + number;
  }

  /**
   * The number in the key of a choice.
   *
   * @throws IllegalArgumentException if it is another kind of key, which only a script's run has
   */
  public static int numberOfChoice(String key) {
    if (!key.matches("c\\d+")) {
      throw new IllegalArgumentException(
          "this replay text is for a script, not for a Java program");
    }
    return Integer.parseInt(key.substring(1));
  }

  /**
   * Reads what {@link #toString} wrote.
   *
   * @throws IllegalArgumentException if it is anything else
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
              + "' is not a replay text of this version of loopspec, or is mistyped; copy the whole text from the answer or the failure");
    }
    return schedule;
  }

  /** The value of a key, if it is named. */
  public Optional<Long> get(String key) {
    return Optional.ofNullable(items.get(key));
  }

  /** The same with one more item. */
  public Schedule with(String key, long value) {
    SortedMap<String, Long> more = new TreeMap<>(items);
    more.put(key, value);
    return new Schedule(more);
  }

  /** The items whose keys pass a test. */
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
