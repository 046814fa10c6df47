package dev.loopspec.cli.flaky;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loopspec.internal.recorder.flaky.Finding;
import dev.loopspec.internal.recorder.flaky.Place;
import dev.loopspec.internal.recorder.flaky.Report;
import dev.loopspec.internal.recorder.flaky.TestId;
import dev.loopspec.internal.reference.story.Narration;

/** Formats the result of {@code flaky} as JSON, for the option {@code --json}. */
final class FlakyJson {
  private FlakyJson() {}

  static JsonNode of(Report report) {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("runs", report.runs())
            .put("places", report.places())
            .put("placesTried", report.triedPlaces())
            .put("sawEveryTest", report.sawEveryTest());
    ArrayNode failures = json.putArray("failures");
    for (Finding finding : report.findings()) {
      ObjectNode failure =
          add(failures, finding.test(), finding.message()).put("replay", finding.replay());
      finding.story().ifPresent(story -> failure.put("race", new Narration(story).sentences()));
      ArrayNode delays = failure.putArray("delays");
      finding.causes().forEach(cause -> add(delays, cause));
    }
    ArrayNode others = json.putArray("otherFailures");
    report
        .notes()
        .forEach(
            note ->
                add(others, note.test(), note.message())
                    .put("why", FlakyText.describe(note.trouble())));
    return json;
  }

  private static ObjectNode add(ArrayNode list, TestId test, String message) {
    return list.addObject()
        .put("test", test.name().isEmpty() ? FlakyText.nameOf(test) : test.name())
        .put("testFile", test.file())
        .put("message", message);
  }

  private static void add(ArrayNode delays, Finding.Cause cause) {
    Place place = cause.place();
    ObjectNode delay = delays.addObject();
    place
        .user()
        .or(place::library)
        .ifPresent(line -> delay.put("file", line.file()).put("line", line.number()));
    delay.put("what", FlakyText.describe(place, "", cause.ms() + " ms")).put("ms", cause.ms());
    place
        .library()
        .ifPresent(
            line ->
                delay.putObject("inPackage").put("file", line.file()).put("line", line.number()));
  }
}
