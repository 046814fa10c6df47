package dev.loopspec.adapters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.play.LoopSubject;
import dev.loopspec.report.FailureText;
import dev.loopspec.report.Summary;
import dev.loopspec.rules.Rule;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.verdict.Failure;
import dev.loopspec.verdict.Kit;
import dev.loopspec.verdict.Settings;
import dev.loopspec.verdict.Status;
import dev.loopspec.verdict.Verdict;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** The rules that {@link JavetLoop} itself cannot express. */
class JavetVariantsTest {
  @Test
  void errorsAndRejectionsAreAsInNode() {
    Verdict verdict = check(JavetErrorsLoop::new, "(errors|rejections)\\..*");
    assertEquals(List.of(), verdict.failures().stream().map(FailureText::of).toList());
    assertTrue(
        verdict
            .with(Status.HELD)
            .containsAll(List.of(Rule.ERRORS_HANDLER_RUNS_NEXT, Rule.REJECTIONS_AFTER_THE_DRAIN)),
        Summary.of(verdict));
  }

  @Test
  void aDirectStartLacksOnlyTheFirstTimersPass() {
    Verdict verdict = check(JavetDirectLoop::new, "(unref|exit)\\..*|timers\\.first-pass");
    assertEquals(
        List.of(Rule.TIMERS_FIRST_PASS), verdict.failures().stream().map(Failure::rule).toList());
    assertTrue(
        verdict
            .with(Status.HELD)
            .containsAll(List.of(Rule.UNREF_DOES_NOT_HOLD, Rule.EXIT_BEFORE_EXIT)),
        Summary.of(verdict));
  }

  private static Verdict check(Supplier<EventLoop> loops, String rules) {
    String[] ids =
        Arrays.stream(Rule.values())
            .map(Rule::id)
            .filter(id -> id.matches(rules))
            .toArray(String[]::new);
    return Kit.check(
        LoopSubject.of(loops),
        Settings.defaults().strict(true).only(ids).parallelism(JavetLoopTest.SIDE_BY_SIDE));
  }
}
