package dev.loopspec.semantics;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.internal.conformance.spec.Spec;
import dev.loopspec.internal.fixtures.Fixture;
import dev.loopspec.internal.fixtures.FixtureFolder;
import dev.loopspec.internal.fixtures.StoredFixture;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.harness.loop.LoopSubject;
import dev.loopspec.internal.spec.check.Checker;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.oracle.Judgement;
import dev.loopspec.oracle.Oracle;
import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.rules.Level;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Trace;
import dev.loopspec.spi.Capability;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The bundled fixtures, the spec, the checker and the oracle all say the same. */
class BundledFixturesTest {
  private static final List<StoredFixture> ALL = FixtureFolder.bundled();
  private static final List<StoredFixture> SMALL =
      ALL.stream()
          .filter(stored -> stored.fixture().variants().get(0).scenario().size() < 100)
          .toList();

  @Test
  void eachIsAScriptRecordedFromAllFourVersions() {
    assertTrue(ALL.size() >= 150);
    for (StoredFixture stored : ALL) {
      Set<String> majors =
          stored.fixture().variants().stream()
              .flatMap(variant -> variant.recordings().stream())
              .map(recording -> recording.node().substring(0, 2))
              .collect(Collectors.toSet());
      assertEquals(Set.of("20", "22", "24", "26"), majors, stored.id());
      assertFalse(stored.script().isEmpty(), stored.id());
    }
  }

  /**
   * Printing the wrong text breaks a rule, but an engine need not format objects as Node's console
   * does. So no fixture may print one.
   */
  @Test
  void nonePrintsAFormattedObject() {
    for (StoredFixture stored : ALL) {
      assertEquals(
          List.of(),
          stored.fixture().orders().stream()
              .flatMap(List::stream)
              .filter(line -> line.contains("[") || line.contains("{"))
              .toList(),
          stored.id());
    }
  }

  @Test
  void eachRulesExampleIsOneOfItsFixturesWithItsRecordedOutputs() {
    for (Spec.Text text : Spec.rules()) {
      StoredFixture stored =
          ALL.stream()
              .filter(text::hasAsExample)
              .findFirst()
              .orElseThrow(() -> new AssertionError(text.rule()));
      assertEquals(
          stored.fixture().orders().stream()
              .distinct()
              .map(lines -> lines.isEmpty() ? "nothing" : String.join(", ", lines))
              .collect(Collectors.joining("\n// or: ", stored.script() + "// Node prints: ", "\n")),
          text.example());
    }
  }

  @Test
  void everyOrderOfNodesIsPermittedByBoth() {
    SMALL.forEach(BundledFixturesTest::assertPermitted);
  }

  private static void assertPermitted(StoredFixture stored) {
    for (Fixture.Variant variant : stored.fixture().variants()) {
      for (List<String> order : variant.orders()) {
        Judgement judgement = Oracle.judge(variant.scenario(), order);
        assertTrue(judgement instanceof Judgement.Permitted, stored.id() + order + judgement);
        assertEquals(
            Optional.empty(),
            Checker.check(((Judgement.Permitted) judgement).order().trace()),
            stored.id() + order);
      }
    }
  }

  /**
   * Where Node's versions differ, the reference loop follows Node 24. Fixtures with I/O are left
   * out, because their order varies.
   */
  @Test
  void theReferenceLoopPrintsAnOrderOfNode24s() {
    SMALL.forEach(BundledFixturesTest::assertPrintsAsNode24);
  }

  private static void assertPrintsAsNode24(StoredFixture stored) {
    Subject loop = LoopSubject.of(ReferenceLoop::onVirtualClock);
    for (Fixture.Variant variant : stored.fixture().variants()) {
      List<List<String>> orders =
          variant.recordings().stream()
              .filter(recording -> recording.node().startsWith("24."))
              .flatMap(recording -> recording.orders().stream())
              .toList();
      if (!orders.isEmpty()
          && !variant.scenario().needs().contains(Capability.BACKGROUND_IO)
          && variant.scenario().callbacks().stream().filter(one -> one.kind() == Kind.READY).count()
              < 2) {
        Trace trace = loop.play(variant.scenario());
        assertEquals(Trace.Ending.ENDED, trace.ending(), stored.id());
        assertTrue(orders.contains(trace.order()), stored.id() + trace.order() + orders);
      }
    }
  }

  @Test
  void eachPutsItsRuleToTheTest() {
    SMALL.forEach(BundledFixturesTest::assertTestsItsRule);
  }

  private static void assertTestsItsRule(StoredFixture stored) {
    stored
        .rule()
        .filter(
            rule ->
                rule.level() != Level.MAY
                    && !rule.equals(Rulebook.byId("poll.sleeps-when-idle"))
                    && !rule.equals(Rulebook.byId("poll.wakes-on-time")))
        .ifPresent(
            rule -> {
              Trace trace =
                  Oracle.orders(stored.fixture().variants().get(0).scenario(), Duration.ZERO)
                      .orders()
                      .get(0)
                      .trace();
              assertTrue(
                  Checker.review(trace, Set.of()).orElseThrow().kept().contains(rule), stored.id());
            });
  }
}
