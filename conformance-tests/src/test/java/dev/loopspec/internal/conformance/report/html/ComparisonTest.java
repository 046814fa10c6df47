package dev.loopspec.internal.conformance.report.html;

import static dev.loopspec.scenario.Event.Type.BEGIN;
import static dev.loopspec.scenario.Event.Type.END;
import static dev.loopspec.scenario.Event.Type.SCHEDULE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.internal.conformance.report.FailureReport;
import dev.loopspec.internal.spec.check.Checker;
import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ComparisonTest {
  private static final Pattern OFFENDER =
      Pattern.compile("class=\"stop offending\".*?<b>(.*?)</b>");

  @Test
  void aLongRunIsCutDownToTheOffender() {
    List<Integer> order = new ArrayList<>(IntStream.rangeClosed(1, 300).boxed().toList());
    Collections.swap(order, 199, 200);
    String html = draw(300, order, labels(300));
    assertEquals(List.of("<201>"), offenders(html));
    assertTrue(html.contains("Not drawn: 197 callbacks before these and 4 after."));
  }

  @Test
  void aLoopThatEndsTooSoonHasItsEndMarked() {
    String html = draw(2, List.of(1), labels(2));
    assertEquals(List.of("ended"), offenders(html));
    assertTrue(
        html.contains("class=\"stop involved\" title=\"&lt;2&gt;\""),
        "the lost callback is on Node's side");
  }

  @Test
  void anOrderThatTheOracleCannotPlaceIsStillListed() {
    String html = draw(2, List.of(2, 1), List.of("unheard of"));
    assertEquals(List.of("<2>"), offenders(html));
    assertTrue(html.contains("<samp>unheard of</samp>"));
  }

  private static List<String> offenders(String html) {
    assertFalse(Pattern.compile("<\\d").matcher(html).find(), "a label became markup");
    return OFFENDER
        .matcher(html)
        .results()
        .map(found -> found.group(1).replace("&lt;", "<").replace("&gt;", ">"))
        .toList();
  }

  private static List<String> labels(int count) {
    return IntStream.rangeClosed(1, count).mapToObj(id -> "<" + id + ">").toList();
  }

  /** Draws a run in which the main script sets some immediates, and these run. */
  private static String draw(int immediates, List<Integer> ran, List<String> nodePrints) {
    Step[] main =
        IntStream.rangeClosed(1, immediates)
            .mapToObj(id -> Step.of(Step.Op.SCHEDULE, id))
            .toArray(Step[]::new);
    List<Callback> callbacks = new ArrayList<>(List.of(Callback.of(Kind.MAIN, main)));
    labels(immediates)
        .forEach(label -> callbacks.add(Callback.of(Kind.IMMEDIATE, Step.log(label))));
    List<Event> events = new ArrayList<>(List.of(Event.at(BEGIN, 0, 0)));
    IntStream.rangeClosed(1, immediates).forEach(id -> events.add(Event.at(SCHEDULE, id, 0)));
    events.add(Event.at(END, 0, 0));
    ran.forEach(id -> events.addAll(List.of(Event.at(BEGIN, id, 0), Event.at(END, id, 0))));
    Trace trace = new Trace(new Scenario(callbacks, false, false), events, Trace.Ending.ENDED);
    Violation violation = Checker.check(trace).orElseThrow();
    FailureReport.Traced traced =
        new FailureReport.Traced(trace, violation.event(), violation.other());
    FailureReport failure =
        new FailureReport(
            violation.rule(),
            "",
            Optional.empty(),
            Optional.empty(),
            new FailureReport.Lines(List.of(nodePrints), trace.order(), 0),
            "",
            List.of(),
            "",
            Optional.of(traced));
    return Comparison.draw(failure, traced, "loop").toString();
  }
}
