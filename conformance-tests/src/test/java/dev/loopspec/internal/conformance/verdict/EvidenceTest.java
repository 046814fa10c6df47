package dev.loopspec.internal.conformance.verdict;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.internal.conformance.report.FailureText;
import dev.loopspec.internal.spec.check.Blame;
import dev.loopspec.loops.Combinations;
import dev.loopspec.loops.PlainLoop;
import dev.loopspec.loops.VirtualSubject;
import dev.loopspec.random.Scenarios;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Scenario;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class EvidenceTest {
  @Provide
  Arbitrary<Scenario> scenarios() {
    return Scenarios.using(new VirtualSubject(PlainLoop::new).capabilities());
  }

  @Property(seed = "1", tries = 150, maxDiscardRatio = 20)
  void shrinkingKeepsTheFailure(@ForAll("scenarios") Scenario scenario) {
    try (CasePlayer player =
        new CasePlayer(new VirtualSubject(Combinations::withTwoFaults), 2, () -> {})) {
      CaseRun run = player.play(Case.random(scenario)).orElseThrow();
      Set<Rule> broken = Blame.of(run.trace());
      Assume.that(!broken.isEmpty());
      for (Rule rule : broken) {
        Failure failure = new Evidence(rule, broken, player).find(List.of(run));
        assertTrue(Blame.shows(rule, failure.trace()), () -> FailureText.of(failure));
        assertTrue(failure.trace().scenario().size() <= scenario.size());
      }
    }
  }
}
