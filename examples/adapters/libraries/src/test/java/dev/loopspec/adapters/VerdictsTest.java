package dev.loopspec.adapters;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.internal.conformance.Check;
import dev.loopspec.internal.conformance.report.FailureText;
import dev.loopspec.internal.conformance.report.Status;
import dev.loopspec.internal.conformance.report.Summary;
import dev.loopspec.internal.conformance.report.Verdict;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.harness.engine.EngineSubject;
import dev.loopspec.internal.harness.loop.LoopClasses;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.rules.Rule;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.verdict.Settings;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Tests what the kit finds in loops that never promised Node's order. It asserts only the findings
 * that do not depend on timing. The scoreboard has the others.
 */
class VerdictsTest {
  /** All these loops keep these rules, so a broken one would point to a mistake in our adapter. */
  private static final List<Rule> BASICS =
      List.of(
          Rulebook.byId("callbacks.one-thread"),
          Rulebook.byId("callbacks.never-inline"),
          Rulebook.byId("callbacks.calls-return"),
          Rulebook.byId("callbacks.run-once"));

  @Test
  void activeJShufflesTimersAndKeepsItsTicksInOrder() {
    Verdict verdict =
        check(ActiveJLoop.class, "timers.same-delay-in-order", "drain.ticks-in-order");
    assertTrue(
        verdict.with(Status.BROKEN).contains(Rulebook.byId("timers.same-delay-in-order")),
        Summary.of(verdict));
    assertTrue(
        verdict.with(Status.HELD).contains(Rulebook.byId("drain.ticks-in-order")),
        Summary.of(verdict));
  }

  @Test
  void rhinoShufflesTimers() {
    Verdict verdict =
        check(new EngineSubject("Rhino", RhinoEngine::new), "timers.same-delay-in-order");
    assertTrue(
        verdict.with(Status.BROKEN).contains(Rulebook.byId("timers.same-delay-in-order")),
        Summary.of(verdict));
  }

  @ParameterizedTest
  @ValueSource(classes = {NettyLoop.class, VertxLoop.class, ExecutorLoop.class})
  void aTaskQueueIsNoDrain(Class<? extends EventLoop> type) {
    Verdict verdict = check(type, "drain.after-each-callback");
    assertTrue(
        verdict.with(Status.BROKEN).contains(Rulebook.byId("drain.after-each-callback")),
        Summary.of(verdict));
  }

  @Test
  void htmlUnitDrainsButKeepsNoListPerDelay() {
    Verdict verdict =
        check(
            new EngineSubject("HtmlUnit", HtmlUnitEngine::new),
            "drain.microtasks-in-order",
            "drain.after-each-callback",
            "timers.by-list");
    assertTrue(
        verdict
            .with(Status.HELD)
            .containsAll(
                List.of(
                    Rulebook.byId("drain.microtasks-in-order"),
                    Rulebook.byId("drain.after-each-callback"))),
        Summary.of(verdict));
    assertTrue(
        verdict.with(Status.DIFFERS).contains(Rulebook.byId("timers.by-list")),
        Summary.of(verdict));
  }

  private static Verdict check(Class<? extends EventLoop> type, String... rules) {
    return check(LoopClasses.subject(type.getName(), type.getClassLoader()), rules);
  }

  /**
   * Checks only the given rules and the basics, because a whole check takes ten seconds or more.
   */
  private static Verdict check(Subject subject, String... rules) {
    String[] ids =
        Stream.concat(BASICS.stream().map(Rule::id), Stream.of(rules)).toArray(String[]::new);
    Verdict verdict = Check.run(subject, Settings.defaults().only(ids).parallelism(8));
    assertTrue(
        verdict.with(Status.HELD).containsAll(BASICS),
        () ->
            Summary.of(verdict)
                + verdict.failures().stream()
                    .map(FailureText::of)
                    .collect(joining("\n", "\n", "")));
    return verdict;
  }
}
