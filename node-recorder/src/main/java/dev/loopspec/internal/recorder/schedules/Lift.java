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
 * One run of a script, converted ("lifted") to a scenario. A scenario describes a program as data:
 * its callbacks, and what each of them prints and schedules.
 *
 * @param scenario what the script did; empty if a scenario cannot express it
 * @param ran the ids of the callbacks in the order in which they ran, without the main script
 * @param places for each callback, the line at which the script scheduled it, or an empty string
 * @param problems the things that the script did and that a scenario cannot express
 * @param isOwnOrder whether this version of Node gives this order without loopspec too. After a
 *     handled error, Node may postpone the pending ticks and microtasks, and our hooks can make
 *     them run earlier. The value is false if that may have happened, because only another version
 *     of Node runs them at that earlier point.
 * @param isModule whether the script ran as an ES module
 * @param crash the error that ended the script, unless the script threw it on purpose; otherwise
 *     empty
 * @param inFull the same run, including the I/O callbacks that printed nothing; empty if the run is
 *     too large to draw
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
            "does something that a fixture cannot describe (" + inexpressible.getMessage() + ")");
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
   * Returns this run with an explanation of each callback: in which iteration and phase of the
   * event loop it ran, and by which rule of the spec. The result is empty if the run is too large,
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
