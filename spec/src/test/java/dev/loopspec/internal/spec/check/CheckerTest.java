package dev.loopspec.internal.spec.check;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Trace;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Tests the checker on traces that are written out as text. Most come in pairs: one just legal, and
 * one just illegal.
 */
class CheckerTest {
  private static void forEachLine(String name, Consumer<String> check) throws IOException {
    try (InputStream in = CheckerTest.class.getResourceAsStream(name)) {
      assertAll(
          new String(in.readAllBytes(), StandardCharsets.UTF_8)
              .lines()
              .filter(line -> !line.isBlank() && !line.startsWith("#"))
              .map(line -> () -> check.accept(line)));
    }
  }

  @Test
  void aRuleIsKeptOnlyAgainstARival() throws IOException {
    forEachLine(
        "kept.txt",
        line -> {
          String[] parts = line.split(" +", 3);
          Review review =
              Checker.review(Traces.parse(parts[2]), Set.of())
                  .orElseThrow(() -> new AssertionError("refused: " + line));
          assertEquals(
              parts[1].equals("kept"), review.kept().contains(Rulebook.byId(parts[0])), line);
        });
  }

  @Test
  void eachCallbackHasItsReason() throws IOException {
    forEachLine(
        "reasons.txt",
        line -> {
          String[] parts = line.split(" +", 2);
          List<Rule> reasons =
              Checker.review(Traces.parse(parts[1]), Set.of())
                  .orElseThrow(() -> new AssertionError("refused: " + line))
                  .reasons();
          assertEquals(parts[0], reasons.get(reasons.size() - 1).id(), line);
        });
  }

  @Test
  void everyRuleHasOneDefinitionAndTheGroupThatItsIdNames() {
    assertEquals(Stream.of(RuleId.values()).map(RuleId::rule).toList(), Rulebook.all());
    for (RuleId id : RuleId.values()) {
      assertEquals(id.name(), id.rule().id().toUpperCase(Locale.ROOT).replaceAll("[.-]", "_"));
      assertTrue(id.name().startsWith(id.group() + "_"), id.name());
    }
  }

  @Test
  void itBlames() throws IOException {
    forEachLine("edges.txt", CheckerTest::assertBlames);
  }

  private static void assertBlames(String line) {
    String[] parts = line.split(" +", 2);
    assertEquals(
        parts[0].equals("ok") ? "[]" : "[" + parts[0].replace(",", ", ") + "]",
        Blame.of(Traces.parse(parts[1])).toString(),
        line);
  }

  @Test
  void itSays() throws IOException {
    forEachLine("sentences.txt", CheckerTest::assertSays);
  }

  private static void assertSays(String line) {
    String[] parts = line.split(" => ", 2);
    assertEquals(
        parts[1],
        Checker.check(Traces.parse(parts[0])).orElseThrow().describe(id -> "#" + id),
        line);
  }

  @Test
  void aWaiverGoesSoFar() throws IOException {
    forEachLine("waivers.txt", CheckerTest::assertGoesSoFar);
  }

  private static void assertGoesSoFar(String line) {
    String[] parts = line.split(" +", 3);
    Trace trace = Traces.parse(parts[2]);
    assertTrue(Checker.check(trace).isPresent(), line);
    assertEquals(
        parts[1].equals("covers"),
        Checker.check(trace, Set.of(Rulebook.byId(parts[0]))).isEmpty(),
        line);
  }

  @Test
  void aRuleThatSeemedBrokenIsClearedIfAnotherExplainsItAll() {
    List<Blame.Exhibit> exhibits =
        Stream.of(
                "main +k:tick +l:tick +i:immediate | k | i | l",
                "main +a:immediate +b:immediate +c:immediate | a | b +k:tick | c | k")
            .map(text -> new Blame.Exhibit(Traces.parse(text), Optional.empty()))
            .toList();
    assertEquals(
        Set.of(Rulebook.byId("drain.until-empty")), Blame.of(exhibits.subList(0, 1), Set.of()));
    assertEquals(Set.of(Rulebook.byId("drain.after-each-callback")), Blame.of(exhibits, Set.of()));
  }

  @Test
  void aFixturesOwnRuleIsBlamedOnlyIfItExplainsTheRun() {
    Trace late = Traces.parse("main +t:timeout:1 +i:immediate @6 | i | t | ended");
    for (Rule purpose :
        List.of(Rulebook.byId("timers.run-when-due"), Rulebook.byId("check.in-order"))) {
      assertEquals(
          Set.of(
              purpose.id().equals("check.in-order") ? Rulebook.byId("timers.first-pass") : purpose),
          Blame.of(List.of(new Blame.Exhibit(late, Optional.of(purpose))), Set.of()));
    }
  }

  @Test
  void aViolationNamesItsEventAndBothCallbacks() {
    Violation violation =
        Checker.check(Traces.parse("main +a:immediate +c:immediate | a +b:tick | c")).orElseThrow();
    assertEquals(Rulebook.byId("drain.after-each-callback"), violation.rule());
    assertEquals(7, violation.event());
    assertEquals("#2 ran while #3 was waiting", violation.describe(id -> "#" + id));
    assertEquals(
        "the loop ended while #1 was waiting",
        Checker.check(Traces.parse("main +a:io | ended")).orElseThrow().describe(id -> "#" + id));
  }

  @Test
  void aRuleIsKeptOnlyInARunThatIsNotBlurred() {
    Rule rule = Rulebook.byId("timers.first-pass");
    assertTrue(
        Checker.review(Traces.parse("main +t:timeout:1 +i:immediate @6 | t | i | ended"), Set.of())
            .orElseThrow()
            .kept()
            .contains(rule));
    assertFalse(
        Checker.review(Traces.parse("main +t:timeout:1 +i:immediate @2 | t | i | ended"), Set.of())
            .orElseThrow()
            .kept()
            .contains(rule));
  }

  @Test
  void mergingPositionsInventsNoFaultAndKeepsTheOrderBinding() {
    String armed =
        IntStream.range(0, 60)
            .mapToObj(id -> "@" + id / 100.0 + " +t" + id + ":timeout:" + (5 + id % 2))
            .collect(Collectors.joining(" ", "main ", " | "));
    String ran =
        IntStream.range(0, 60)
            .map(at -> at % 30 * 2 + at / 30)
            .mapToObj(id -> "@" + (5 + id % 2 + id / 100.0) + " t" + id)
            .collect(Collectors.joining(" | "));
    assertEquals(Set.of(), Blame.of(Traces.parse(armed + ran + " | ended")));
    assertEquals(
        Set.of(Rulebook.byId("timers.same-delay-in-order")),
        Blame.of(
            Traces.parse(
                armed + ran.replace("t57", "tx").replace("t59", "t57").replace("tx", "t59"))));
  }

  @Test
  void aBroadRuleLeavesARunClearOfANarrowOneOnlyIfThatHadNoPartInIt() {
    Trace lost = Traces.parse("main +t:timeout:1 | @1 t ~t | ended");
    Set<Rule> broad = Set.of(Rulebook.byId("callbacks.none-lost"));
    assertTrue(Checker.isClearOf(Rulebook.byId("check.in-order"), lost, broad));
    assertFalse(Checker.isClearOf(Rulebook.byId("timers.refresh-rearms"), lost, broad));
  }
}
