package dev.loopspec.semantics;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.internal.conformance.plan.random.RandomScenarios;
import dev.loopspec.internal.conformance.programs.ScriptPrinter;
import dev.loopspec.internal.spec.check.Checker;
import dev.loopspec.internal.spec.check.Rulebook;
import dev.loopspec.oracle.Judgement;
import dev.loopspec.oracle.Oracle;
import dev.loopspec.oracle.Order;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import dev.loopspec.spi.Capability;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/**
 * The checker and the reference loop share no logic, so a mistake in either shows up as a
 * disagreement.
 */
class AgreementTest {
  private static final int SCENARIOS = Integer.getInteger("scenarios", 250);

  private static List<Scenario> scenarios(int seed) {
    return RandomScenarios.sample(EnumSet.allOf(Capability.class), seed, SCENARIOS * 2).stream()
        .filter(scenario -> scenario.size() <= 12)
        .limit(SCENARIOS)
        .toList();
  }

  @Test
  void theCheckerAcceptsEveryRunOfTheOracle() {
    for (Scenario scenario : scenarios(1)) {
      List<Order> orders = Oracle.orders(scenario, Duration.ofMillis(2)).orders();
      assertFalse(orders.isEmpty());
      for (Order order : orders) {
        assertEquals(
            Optional.empty(),
            Checker.check(order.trace()),
            () -> ScriptPrinter.print(scenario) + order.lines());
      }
    }
  }

  @Test
  void theCheckerRejectsEachReorderingThatTheOracleCannotReach() {
    List<String> loose = new ArrayList<>();
    int rejected = 0;
    int extended = 0;
    for (Scenario scenario : scenarios(2).stream().map(Reorderings::slowed).toList()) {
      for (Trace swapped :
          Reorderings.of(Oracle.orders(scenario, Duration.ZERO).orders().get(0).trace())) {
        if (Checker.check(swapped).isPresent()) {
          rejected++;
        } else if (!(Oracle.judge(scenario, swapped.order()) instanceof Judgement.Permitted)) {
          if (extendsCheckAfterAnEarlierError(swapped)) {
            extended++;
            continue;
          }
          loose.add(
              ScriptPrinter.print(scenario)
                  + swapped.order()
                  + Oracle.judge(scenario, swapped.order())
                  + "\n");
        }
      }
    }
    System.out.println(
        "Reorderings: "
            + rejected
            + " rejected; accepted though the oracle forbids them: "
            + loose.size()
            + ", and "
            + extended
            + " that extend check after an earlier error");
    assertEquals(List.of(), loose);
    assertTrue(rejected > SCENARIOS);
    assertTrue(extended <= SCENARIOS / 1000, extended + " extend check");
  }

  /**
   * The spec permits this order, but Node never produces it. In Node, the last immediate of the
   * phase is then an empty one that the earlier error queued. Another loop need not queue such an
   * immediate.
   */
  private static boolean extendsCheckAfterAnEarlierError(Trace trace) {
    Scenario scenario = trace.scenario();
    return Checker.review(trace, Set.of())
            .orElseThrow()
            .kept()
            .contains(Rulebook.byId("errors.check-extends"))
        && trace.events().stream()
                .filter(Event::isBegin)
                .map(event -> scenario.kind(event.callback()))
                .filter(
                    kind ->
                        kind == Kind.ERROR
                            || (kind == Kind.REJECTION && !scenario.handlesRejections()))
                .count()
            > 1;
  }
}
