package dev.loopspec.internal.recorder.schedules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loopspec.internal.reference.search.Schedule;
import java.util.function.Predicate;

/**
 * A schedule that follows an earlier run up to some entry of its log, and makes a different choice
 * there.
 *
 * @param schedule the schedule
 * @param entry the index of that entry, or -1 for a first run
 * @param expected what the new run must log there
 * @param count how many choices differ from the first run's
 * @param pause the pause that it needs up to there
 * @param race what is decided there, in words
 * @param run the index of the latest callback that had begun there
 * @param timesTried for a clock that the script reads there, how many earlier times have been tried
 */
record Departure(
    Schedule schedule,
    int entry,
    Predicate<JsonNode> expected,
    int count,
    long pause,
    String race,
    int run,
    int timesTried) {

  static Departure first(Schedule schedule, String race) {
    return new Departure(schedule.with(Keys.MEASURES_FROM, 0), -1, entry -> true, 0, 0, race, 0, 0);
  }
}
