package dev.loopspec.adapters;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.report.Summary;
import dev.loopspec.rules.Rule;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.verdict.Kit;
import dev.loopspec.verdict.LoopClasses;
import dev.loopspec.verdict.Settings;
import dev.loopspec.verdict.Status;
import dev.loopspec.verdict.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What the kit finds, unaided, in loops that never promised Node's order. Only findings that no
 * timing can change are asserted; the scoreboard has the rest.
 */
class VerdictsTest {
  /** A loop that broke one of these would point to a fault in its adapter. */
  private static final List<Rule> BASICS =
      List.of(
          Rule.CALLBACKS_ONE_THREAD,
          Rule.CALLBACKS_NEVER_INLINE,
          Rule.CALLBACKS_CALLS_RETURN,
          Rule.CALLBACKS_RUN_ONCE);

  @Test
  void activeJShufflesTimersAndReversesTicks() {
    assertBreaks(ActiveJLoop.class, Rule.TIMERS_SAME_DELAY_IN_ORDER, Rule.DRAIN_TICKS_IN_ORDER);
  }

  @Test
  void rhinoShufflesTimers() {
    assertBreaks(RhinoLoop.class, Rule.TIMERS_SAME_DELAY_IN_ORDER);
  }

  @ParameterizedTest
  @ValueSource(classes = {NettyLoop.class, VertxLoop.class, ExecutorLoop.class})
  void aTaskQueueIsNoDrain(Class<? extends EventLoop> type) {
    assertBreaks(type, Rule.DRAIN_AFTER_EACH_CALLBACK);
  }

  @Test
  void htmlUnitDrainsButKeepsNoListPerDelay() {
    Verdict verdict = check(HtmlUnitLoop.class);
    assertTrue(
        verdict
            .with(Status.HELD)
            .containsAll(List.of(Rule.DRAIN_MICROTASKS_IN_ORDER, Rule.DRAIN_AFTER_EACH_CALLBACK)),
        Summary.of(verdict));
    assertTrue(verdict.with(Status.DIFFERS).contains(Rule.TIMERS_BY_LIST), Summary.of(verdict));
  }

  private static void assertBreaks(Class<? extends EventLoop> type, Rule... rules) {
    Verdict verdict = check(type);
    assertTrue(verdict.with(Status.BROKEN).containsAll(List.of(rules)), Summary.of(verdict));
  }

  private static Verdict check(Class<? extends EventLoop> type) {
    Verdict verdict =
        Kit.check(
            LoopClasses.subject(type.getName(), type.getClassLoader()),
            Settings.defaults().scenarios(50).parallelism(8));
    assertTrue(verdict.with(Status.HELD).containsAll(BASICS), Summary.of(verdict));
    return verdict;
  }
}
