package dev.loopspec.internal.recorder.schedules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loopspec.internal.reference.search.Schedule;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * One run of a script in which loopspec controlled the clock and the order of I/O.
 *
 * @param given the schedule that the run followed, which lists its choices and timings
 * @param printout what the run printed
 * @param report the report that control.cjs wrote; a missing node if the process ended before
 *     writing it
 */
record ControlledRun(Schedule given, Printout printout, JsonNode report) {

  /** The things that the script used and that loopspec does not control. */
  List<String> loose() {
    return report.isMissingNode() && printout.ending().exits()
        ? List.of(
            "ends before loopspec can record the run, for example through a signal or a crash")
        : texts("loose");
  }

  /** The things that loopspec controls, but for which the search does not try every possibility. */
  List<String> untried() {
    return texts("untried");
  }

  private List<String> texts(String field) {
    return report.path(field).valueStream().map(JsonNode::asText).toList();
  }

  JsonNode log() {
    return report.path("log");
  }

  boolean usesRandomNumbers() {
    return report.path("reads").path("random").asBoolean();
  }

  boolean readsTheClock() {
    return report.path("reads").path("clock").asBoolean();
  }

  /** Returns the least time that this run would take on the real clock. */
  Duration took() {
    return Duration.ofMillis(report.path("tookMs").asLong());
  }

  /** The request or other work that the loop waited for longest. Timers do not count. */
  Optional<Needs.Slow> slowest() {
    JsonNode slowest = report.path("slowest");
    return Optional.of(
            new Needs.Slow(slowest.path("name").asText(), slowest.path("tookMs").asLong()))
        .filter(slow -> slow.ms() > 0);
  }

  /** Returns a schedule that repeats this run, whatever the speed of the machine. */
  Schedule replay() {
    boolean readsTheDate = report.path("reads").path("date").asBoolean();
    Schedule replay =
        given.only(
            key -> !key.equals(Keys.MEASURES_FROM) && (readsTheDate || !key.equals(Keys.DATE)));
    for (JsonNode entry : log()) {
      if (entry.has("stretch")) {
        replay = replay.with(Keys.work(entry.path("stretch").asInt()), entry.path("ms").asLong());
      }
    }
    return report.has("fingerprint")
        ? replay.with(Keys.FINGERPRINT, report.path("fingerprint").asLong())
        : replay;
  }
}
