package dev.loopspec.semantics;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.internal.conformance.programs.ScriptPrinter;
import dev.loopspec.internal.fixtures.Fixture;
import dev.loopspec.internal.fixtures.FixtureJson;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.harness.loop.LoopSubject;
import dev.loopspec.internal.spec.check.Checker;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.loops.Fault;
import dev.loopspec.loops.PlainLoop;
import dev.loopspec.loops.VirtualRun;
import dev.loopspec.random.Scenarios;
import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import dev.loopspec.spi.Capability;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class SemanticsPropertiesTest {
  private static final Subject REFERENCE = LoopSubject.of(ReferenceLoop::onVirtualClock);

  @Provide
  Arbitrary<Scenario> scenarios() {
    return Scenarios.using(EnumSet.allOf(Capability.class));
  }

  @Provide
  Arbitrary<Fault> faults() {
    return Arbitraries.of(Fault.inVirtualTime());
  }

  @Provide
  Arbitrary<Set<Rule>> rules() {
    return Arbitraries.of(Rulebook.all()).set().ofMaxSize(12);
  }

  @Property(seed = "1", tries = 1000)
  void theReferenceLoopKeepsEveryRule(@ForAll("scenarios") Scenario scenario) {
    Trace trace = REFERENCE.play(scenario);
    assertEquals(Trace.Ending.ENDED, trace.ending());
    assertEquals(Optional.empty(), Checker.check(trace), () -> ScriptPrinter.print(scenario));
  }

  /**
   * With one more rule waived, the checker reads at least as far into a trace, whether or not the
   * trace is legal.
   */
  @Property(seed = "1", tries = 3000)
  void aWaiverOnlyAdds(
      @ForAll("scenarios") Scenario scenario,
      @ForAll("faults") Fault fault,
      @ForAll long pauses,
      @ForAll("rules") Set<Rule> waived,
      @ForAll("rules") Set<Rule> more) {
    PlainLoop loop =
        fault.loop().get() instanceof PlainLoop plain
                && plain.capabilities().containsAll(scenario.needs())
            ? plain
            : new PlainLoop();
    Assume.that(!scenario.hearsOfLateHandling());
    Trace trace = VirtualRun.playWithPauses(loop, scenario, new Random(pauses));
    Set<Rule> all = new HashSet<>(waived);
    all.addAll(more);
    assertTrue(
        reach(trace, Set.of()) <= reach(trace, waived) && reach(trace, waived) <= reach(trace, all),
        () -> ScriptPrinter.print(scenario) + trace.events());
  }

  private static int reach(Trace trace, Set<Rule> waived) {
    return Checker.check(trace, waived).map(Violation::event).orElse(Integer.MAX_VALUE);
  }

  @Property(seed = "1", tries = 300)
  void aFixtureRoundTrips(@ForAll("scenarios") Scenario scenario, @ForAll List<String> lines) {
    Fixture fixture =
        new Fixture(
            "digest",
            List.of(
                new Fixture.Variant(
                    scenario, List.of(new Fixture.Recording("24", "1", "linux", List.of(lines))))),
            lines);
    assertEquals(fixture, FixtureJson.parse("text", FixtureJson.format(fixture)));
  }
}
