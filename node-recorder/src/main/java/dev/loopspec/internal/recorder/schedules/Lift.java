package dev.loopspec.internal.recorder.schedules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loopspec.internal.fixtures.BadInputException;
import dev.loopspec.internal.fixtures.ScenarioJson;
import dev.loopspec.internal.spec.edits.Edits;
import dev.loopspec.oracle.Judgement;
import dev.loopspec.oracle.Oracle;
import dev.loopspec.oracle.Order;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One run of a script, converted ("lifted") to a scenario.
 *
 * @param scenario what the script did, unless no scenario can say it
 * @param ran the callbacks in the order that they ran, without the main script
 * @param places for each callback, where the script asked for it, or nothing
 * @param problems what it did that a scenario cannot express
 * @param isOwnOrder false if our hooks may have moved a drain after an error to where only another
 *     version of Node runs it
 * @param isModule whether it ran as an ES module
 * @param crash the error that ended the script if it did not throw that on purpose; otherwise empty
 * @param inFull the same run with the I/O that printed nothing, if it is small enough to draw
 */
public record Lift(
    Optional<Scenario> scenario,
    List<Integer> ran,
    List<String> places,
    List<String> problems,
    boolean isOwnOrder,
    boolean isModule,
    String crash,
    Optional<Lift> inFull) {
  private static final int LARGEST_TO_TELL = 500;

  static Lift of(JsonNode report) {
    List<String> problems =
        new ArrayList<>(report.path("problems").valueStream().map(JsonNode::asText).toList());
    Optional<Scenario> scenario = Optional.empty();
    try {
      scenario = Optional.of(ScenarioJson.fromJson("lifted", report.path("scenario")));
    } catch (BadInputException inexpressible) {
      if (problems.isEmpty()) {
        problems.add(
            "does something that no scenario can express (" + inexpressible.getMessage() + ")");
      }
    }
    return new Lift(
        scenario,
        report.path("ran").valueStream().map(JsonNode::asInt).toList(),
        report.path("places").valueStream().map(JsonNode::asText).toList(),
        problems,
        !report.path("drainWasMoved").asBoolean(),
        report.path("isModule").asBoolean(),
        report.path("crash").asText(),
        Optional.ofNullable(report.get("inFull")).map(Lift::of));
  }

  /**
   * The lines that the callbacks printed. That excludes Node's warnings and its report of an
   * uncaught error.
   */
  public List<String> lines() {
    Stream<Event> begins =
        Stream.concat(Stream.of(0), ran.stream()).map(id -> Event.at(Event.Type.BEGIN, id, 0));
    return new Trace(scenario.orElseThrow(), begins.toList(), Trace.Ending.CUT).order();
  }

  /**
   * This run with the turn, phase and rule of each callback. It is empty if the run is too large,
   * or does something that the spec does not cover.
   */
  public Optional<Order> order() {
    return scenario
        .filter(one -> one.size() <= LARGEST_TO_TELL)
        .flatMap(
            one ->
                Oracle.judge(Edits.labelled(one), ran.stream().map(Edits::label).toList())
                        instanceof Judgement.Permitted found
                    ? Optional.of(
                        new Order(
                            lines(),
                            found.order().pauseMs(),
                            found.order().runs(),
                            new Trace(
                                one,
                                found.order().trace().events(),
                                found.order().trace().ending()),
                            found.order().needsSlack()))
                    : Optional.empty());
  }
}
