package dev.loopspec.internal.conformance.plan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.internal.conformance.plan.small.Pairings;
import dev.loopspec.internal.conformance.plan.small.Triples;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.harness.Variation;
import dev.loopspec.internal.harness.loop.LoopSubject;
import dev.loopspec.internal.spec.check.Checker;
import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.scenario.Trace;
import dev.loopspec.verdict.Settings;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class VariationsTest {
  @Test
  void noDirectedScenarioFailsTheReferenceLoop() {
    Subject reference = LoopSubject.of(() -> ReferenceLoop.onVirtualClock().withoutWarnings());
    List<Case> cases = new Variations(reference, 1).directed(Settings.DEFAULT_SCENARIOS).toList();
    assertTrue(cases.size() > Pairings.all().size() + Triples.all().size());
    for (Case one : cases) {
      Trace trace = reference.play(one.program().scenario(), one.conditions());
      boolean isClosed = one.conditions().variation() instanceof Variation.ClosedDuring;
      assertEquals(isClosed ? Trace.Ending.CUT : Trace.Ending.ENDED, trace.ending(), one::script);
      assertEquals(Optional.empty(), Checker.check(trace), one::script);
    }
  }
}
