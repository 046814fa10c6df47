package dev.loopspec.internal.conformance.minimise;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.internal.conformance.blame.Witnesses;
import dev.loopspec.internal.conformance.evidence.Failure;
import dev.loopspec.internal.conformance.evidence.Run;
import dev.loopspec.internal.conformance.plan.Case;
import dev.loopspec.internal.conformance.plan.Origin;
import dev.loopspec.internal.conformance.play.Lanes;
import dev.loopspec.internal.conformance.play.Runner;
import dev.loopspec.internal.conformance.report.FailureText;
import dev.loopspec.internal.conformance.report.Presenter;
import dev.loopspec.internal.harness.Variation;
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

class MinimiserTest {
  @Provide
  Arbitrary<Scenario> scenarios() {
    return Scenarios.using(new VirtualSubject(PlainLoop::new).capabilities());
  }

  @Property(seed = "1", tries = 150, maxDiscardRatio = 20)
  void shrinkingKeepsTheFailure(@ForAll("scenarios") Scenario scenario) {
    try (Runner runner =
        new Runner(new VirtualSubject(Combinations::withTwoFaults), new Lanes(2), () -> {})) {
      Run run =
          runner
              .play(Case.of(scenario, Variation.Simple.NONE, Origin.Generated.RANDOM))
              .orElseThrow();
      Set<Rule> broken = Blame.of(run.trace());
      Assume.that(!broken.isEmpty());
      for (Rule rule : broken) {
        Failure.WrongTrace failure =
            (Failure.WrongTrace)
                Minimiser.minimise(Witnesses.among(List.of(run), rule, broken), runner);
        assertTrue(
            Blame.shows(rule, failure.run().trace()), () -> FailureText.of(Presenter.of(failure)));
        assertTrue(failure.run().trace().scenario().size() <= scenario.size());
      }
    }
  }
}
