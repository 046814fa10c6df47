package dev.loopspec.internal.recorder.schedules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loopspec.internal.reference.search.Schedule;
import java.util.function.Predicate;

/**
 * A schedule for the search to try. A schedule lists the choices and timings of one run. This one
 * repeats an earlier run up to some entry of that run's log, and makes a different choice at that
 * entry.
 *
 * @param schedule the new schedule
 * @param entry the index of that log entry, or -1 if there is no earlier run to repeat
 * @param expected a test that the new run's log must pass at that entry, to show that the run got
 *     there as planned
 * @param count how many choices differ from the first run's
 * @param pause the total milliseconds for which the thread must be paused up to that entry
 * @param race a description, for the user, of the race that is decided at that entry
 * @param run the index of the latest callback that had begun by that entry
 * @param timesTried if the script reads the clock at that entry, how many other clock values have
 *     already been tried for that read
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
