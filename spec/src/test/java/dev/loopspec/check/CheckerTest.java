package dev.loopspec.check;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.rules.Rule;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Pairs of traces on the two sides of each edge: the first column is what is to be blamed. */
class CheckerTest {
  static Stream<String> cases() throws IOException {
    try (InputStream in = CheckerTest.class.getResourceAsStream("edges.txt")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"));
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void itBlames(String line) {
    String[] parts = line.split(" +", 2);
    assertEquals(
        parts[0].equals("ok") ? "[]" : "[" + parts[0].replace(",", ", ") + "]",
        Blame.of(Traces.parse(parts[1])).toString(),
        line);
  }

  @Test
  void aViolationNamesItsEventAndBothCallbacks() {
    Violation violation =
        Checker.check(Traces.parse("main +a:immediate +c:immediate | a +b:tick | c")).orElseThrow();
    assertEquals(Rule.DRAIN_AFTER_EACH_CALLBACK, violation.rule());
    assertEquals(7, violation.event());
    assertEquals("#2 ran while #3 was waiting", violation.describe(id -> "#" + id));
    assertEquals(
        "the loop ended while #1 was waiting",
        Checker.check(Traces.parse("main +a:io | ended")).orElseThrow().describe(id -> "#" + id));
  }

  @Test
  void aRuleBindsOnlyInARunThatIsNotBlurred() {
    assertTrue(
        Binding.bound(
            Rule.TIMERS_FIRST_PASS,
            Traces.parse("main +t:timeout:1 +i:immediate @6 | t | i | ended"),
            Set.of()));
    assertFalse(
        Binding.bound(
            Rule.TIMERS_FIRST_PASS,
            Traces.parse("main +t:timeout:1 +i:immediate @2 | t | i | ended"),
            Set.of()));
    assertFalse(
        Binding.bound(
            Rule.TIMERS_FIRST_PASS,
            Traces.parse("main +t:timeout:1 +i:immediate @6 | t | i | ended"),
            Set.of(Rule.TIMERS_RUN_WHEN_DUE)));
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
        Set.of(Rule.TIMERS_SAME_DELAY_IN_ORDER),
        Blame.of(
            Traces.parse(
                armed + ran.replace("t57", "tx").replace("t59", "t57").replace("tx", "t59"))));
  }
}
