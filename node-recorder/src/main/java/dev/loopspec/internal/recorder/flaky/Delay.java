package dev.loopspec.internal.recorder.flaky;

import dev.loopspec.internal.reference.search.Schedule;
import java.util.List;

/**
 * A delay at one {@link Place}, which is one execution of a call in the code under test.
 *
 * @param place the place's id
 * @param until the id of the place of a request or timer that must also finish before the delay
 *     ends, or 0 if there is none
 */
record Delay(int place, long ms, int until) {
  private static final String LENGTH = "d";
  private static final String UNTIL = "u";

  /**
   * Returns the replay text for these delays, which the user can pass to loopspec to repeat them.
   */
  static String replayText(List<Delay> delays) {
    Schedule schedule = Schedule.USUAL;
    for (Delay delay : delays) {
      schedule = schedule.with(LENGTH + delay.place, delay.ms);
      schedule = delay.until == 0 ? schedule : schedule.with(UNTIL + delay.place, delay.until);
    }
    return schedule.toString();
  }

  /**
   * Reads a replay text.
   *
   * @throws IllegalArgumentException if the text is mistyped, or was printed by a command other
   *     than {@code flaky}
   */
  static List<Delay> parse(String text) {
    Schedule schedule = Schedule.parse(text);
    List<Delay> delays =
        schedule.only(key -> key.matches(LENGTH + "\\d+")).items().entrySet().stream()
            .map(
                item ->
                    new Delay(
                        Integer.parseInt(item.getKey().substring(1)),
                        item.getValue(),
                        schedule.get(UNTIL + item.getKey().substring(1)).orElse(0L).intValue()))
            .toList();
    if (delays.isEmpty()) {
      throw new IllegalArgumentException(
          "'" + text + "' is not a replay text of flaky, because it names no delay");
    }
    return delays;
  }

  static long totalMs(List<Delay> delays) {
    return delays.stream().mapToLong(Delay::ms).sum();
  }
}
