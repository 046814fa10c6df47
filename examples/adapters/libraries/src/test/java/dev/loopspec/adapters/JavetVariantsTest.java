package dev.loopspec.adapters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.internal.conformance.Check;
import dev.loopspec.internal.conformance.report.FailureReport;
import dev.loopspec.internal.conformance.report.FailureText;
import dev.loopspec.internal.conformance.report.Status;
import dev.loopspec.internal.conformance.report.Summary;
import dev.loopspec.internal.conformance.report.Verdict;
import dev.loopspec.internal.harness.loop.LoopSubject;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.rules.Rule;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.verdict.Settings;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Checks the rules that {@link JavetLoop} cannot express, with variants of that adapter. */
class JavetVariantsTest {
  @Test
  void errorsAndRejectionsAreAsInNode() {
    Verdict verdict = check(JavetErrorsLoop::new, "(errors|rejections)\\..*");
    assertEquals(List.of(), verdict.failures().stream().map(FailureText::of).toList());
    assertTrue(
        verdict
            .with(Status.HELD)
            .containsAll(
                List.of(
                    Rulebook.byId("errors.handler-runs-next"),
                    Rulebook.byId("rejections.after-the-drain"))),
        Summary.of(verdict));
  }

  @Test
  void aDirectStartLacksOnlyTheFirstTimersPass() {
    Verdict verdict = check(JavetDirectLoop::new, "(unref|exit)\\..*|timers\\.first-pass");
    assertEquals(
        List.of(Rulebook.byId("timers.first-pass")),
        verdict.failures().stream().map(FailureReport::rule).toList());
    assertTrue(
        verdict
            .with(Status.HELD)
            .containsAll(
                List.of(Rulebook.byId("unref.does-not-hold"), Rulebook.byId("exit.before-exit"))),
        Summary.of(verdict));
  }

  private static Verdict check(Supplier<EventLoop> loops, String rules) {
    String[] ids =
        Rulebook.all().stream()
            .map(Rule::id)
            .filter(id -> id.matches(rules))
            .toArray(String[]::new);
    return Check.run(
        LoopSubject.of(loops),
        Settings.defaults().strict(true).only(ids).parallelism(JavetLoopTest.SIDE_BY_SIDE));
  }
}
