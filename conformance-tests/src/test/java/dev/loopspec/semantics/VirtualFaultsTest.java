package dev.loopspec.semantics;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.internal.conformance.Check;
import dev.loopspec.internal.conformance.report.FailureText;
import dev.loopspec.internal.conformance.report.Status;
import dev.loopspec.internal.conformance.report.Verdict;
import dev.loopspec.loops.Fault;
import dev.loopspec.loops.PlainLoop;
import dev.loopspec.loops.VirtualSubject;
import dev.loopspec.rules.Level;
import dev.loopspec.rules.Rule;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.verdict.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The faulty loops in virtual time, where the checker alone decides the result. */
@Tag("slow")
class VirtualFaultsTest {

  static Stream<Fault> faults() {
    return Fault.inVirtualTime().stream();
  }

  private static Verdict check(Supplier<EventLoop> loops) {
    return Check.run(new VirtualSubject(loops), Settings.defaults().scenarios(100).seed(3));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void itsRuleIsBlamedAndNoOtherMustRule(Fault fault) {
    Verdict verdict = check(fault.loop());
    List<Rule> blamed = new ArrayList<>(verdict.causes());
    assertTrue(blamed.remove(fault.rule()), fault + " " + blamed);
    blamed.removeIf(rule -> rule.level() == Level.SHOULD || fault.alsoBreaks().contains(rule));
    assertEquals(List.of(), blamed, fault.name());
    String message =
        FailureText.of(
            verdict.failures().stream()
                .filter(one -> one.rule().equals(fault.rule()))
                .findFirst()
                .orElseThrow());
    assertTrue(message.contains(fault.says()), fault + ": " + message);
  }

  @Test
  void thePlainLoopBreaksNoMustRule() {
    assertEquals(List.of(), check(PlainLoop::new).with(Status.BROKEN));
  }
}
