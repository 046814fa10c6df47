package dev.loopspec.semantics;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.internal.conformance.plan.random.RandomScenarios;
import dev.loopspec.internal.conformance.programs.ScriptPrinter;
import dev.loopspec.internal.fixtures.FixtureFolder;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.spec.check.Blame;
import dev.loopspec.internal.spec.check.Checker;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.loops.Fault;
import dev.loopspec.loops.VirtualRun;
import dev.loopspec.loops.VirtualSubject;
import dev.loopspec.rules.Level;
import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import dev.loopspec.spi.Capability;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/**
 * Tests the checker's verdicts on the runs of the faulty loops in virtual time. The runs do not
 * depend on the checker, so they are recorded only once.
 */
class FaultyTracesTest {
  private static final int LARGEST_FIXTURE = 1200;

  private static final List<Scenario> RANDOM =
      RandomScenarios.sample(
          Subject.inJava(EnumSet.allOf(Capability.class)), 3, Integer.getInteger("scenarios", 500));

  private record Runs(Fault fault, List<Blame.Exhibit> ofFixtures, List<Trace> withPauses) {}

  private static final List<Runs> ALL =
      Fault.inVirtualTime().stream().map(FaultyTracesTest::play).toList();

  private static Runs play(Fault fault) {
    Set<Capability> has = new VirtualSubject(fault.loop()).capabilities();
    Random pauses = new Random(1);
    return new Runs(
        fault,
        FixtureFolder.bundled().stream()
            .filter(stored -> stored.rule().equals(Optional.of(fault.rule())))
            .map(stored -> stored.fixture().variants().get(0).scenario())
            .filter(
                scenario -> has.containsAll(scenario.needs()) && scenario.size() < LARGEST_FIXTURE)
            .map(
                scenario ->
                    new Blame.Exhibit(
                        VirtualRun.play(fault.loop().get(), scenario), Optional.of(fault.rule())))
            .toList(),
        RANDOM.stream()
            .filter(scenario -> has.containsAll(scenario.needs()))
            .map(scenario -> VirtualRun.playWithPauses(fault.loop().get(), scenario, pauses))
            .toList());
  }

  /**
   * Otherwise a user who lists the rule in knownBroken would still get a failing build on some
   * runs.
   */
  @Test
  void waivingItsRuleAccountsForEveryRunWithPauses() {
    for (Runs runs : ALL) {
      Set<Rule> waived = Rulebook.withEveryShould(runs.fault.alsoBreaks());
      waived.add(runs.fault.rule());
      for (Trace trace : runs.withPauses) {
        assertEquals(
            Optional.empty(),
            Checker.check(trace, waived),
            () -> runs.fault + "\n" + ScriptPrinter.print(trace.scenario()) + trace.events());
      }
    }
  }

  /**
   * A user who lists one rule must still hear of a second fault, unless the first rule is broader.
   */
  @Test
  void listingAnotherRuleHidesAFaultOnlyAsTheTableSays() throws IOException {
    List<String> hidden = new ArrayList<>();
    for (Runs runs : ALL) {
      List<Trace> failing =
          runs.ofFixtures.stream()
              .map(Blame.Exhibit::trace)
              .filter(trace -> Checker.check(trace).isPresent())
              .toList();
      List<Rule> hiding =
          Rulebook.all().stream()
              .filter(rule -> !failing.isEmpty() && !rule.equals(runs.fault.rule()))
              .filter(
                  rule ->
                      failing.stream()
                          .allMatch(trace -> Checker.check(trace, Set.of(rule)).isEmpty()))
              .toList();
      if (!hiding.isEmpty()) {
        hidden.add(runs.fault + " (" + runs.fault.rule() + "): " + hiding);
      }
    }
    try (InputStream in = FaultyTracesTest.class.getResourceAsStream("hidden-faults.txt")) {
      assertEquals(
          new String(in.readAllBytes(), StandardCharsets.UTF_8)
              .lines()
              .filter(line -> !line.startsWith("#"))
              .collect(Collectors.joining("\n")),
          String.join("\n", hidden));
    }
  }

  @Test
  void aRunThatShowsARuleBrokenIsNotClearOfItThoughBroaderOnesAreListed() {
    // A trace does not always show in which of two phases a loop went wrong, so the rules of those
    // phases are left out.
    Set<Rule> covering =
        Rulebook.of(Level.MUST).stream()
            .filter(rule -> rule.id().matches("(callbacks|drain|unref|errors)\\..*"))
            .collect(Collectors.toSet());
    int shown = 0;
    for (Runs runs : ALL) {
      Rule rule = runs.fault.rule();
      for (Blame.Exhibit exhibit : runs.ofFixtures) {
        if (covering.contains(rule) && Blame.shows(rule, exhibit.trace())) {
          shown++;
          assertFalse(Checker.isClearOf(rule, exhibit.trace(), covering), runs.fault.name());
        }
      }
    }
    assertTrue(shown > covering.size(), shown + " runs show their rule");
  }
}
