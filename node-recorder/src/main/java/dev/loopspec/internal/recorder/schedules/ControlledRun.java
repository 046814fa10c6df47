package dev.loopspec.internal.recorder.schedules;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * One run of a script under a schedule.
 *
 * @param given the schedule that it was given
 * @param printout what it printed
 * @param report what control.cjs wrote of it; missing if the process did not get that far
 */
record ControlledRun(Schedule given, Printout printout, JsonNode report) {

  /** What was not under control. */
  List<String> loose() {
    return report.isMissingNode()
        ? List.of(
            "ends its process in a way that cannot be watched, such as by a signal or a crash")
        : report.path("loose").valueStream().map(JsonNode::asText).toList();
  }

  /** What was under control, but is not tried in every way. */
  List<String> untried() {
    return report.path("untried").valueStream().map(JsonNode::asText).toList();
  }

  boolean usesRandomNumbers() {
    return report.path("reads").path("random").asBoolean();
  }

  boolean readsTheClock() {
    return report.path("reads").path("clock").asBoolean();
  }

  /** The schedule that gives this run again, whatever the speed of the machine. */
  Schedule replay() {
    Schedule replay =
        given.only(
            key ->
                !key.equals(Schedule.MEASURES_FROM)
                    && (!key.equals(Schedule.DATE)
                        || report.path("reads").path("date").asBoolean()));
    for (JsonNode entry : report.path("log")) {
      replay =
          entry.has("stretch")
              ? replay.with("w" + entry.path("stretch").asInt(), entry.path("ms").asLong())
              : replay;
    }
    return replay;
  }
}
