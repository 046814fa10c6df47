package dev.loopspec.semantics;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.internal.conformance.programs.ScriptPrinter;
import dev.loopspec.oracle.Judgement;
import dev.loopspec.oracle.Oracle;
import dev.loopspec.oracle.Order;
import dev.loopspec.oracle.Orders;
import dev.loopspec.scenario.Scenario;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * For every small scenario and every order of its callbacks, the checker accepts just what the
 * oracle reaches. {@code -Dsize=4} is the long run.
 */
class ExhaustionTest {
  /**
   * The size of a scenario is the number of its callbacks, without the main script, plus the number
   * of its other steps.
   */
  private static final int SIZE = Integer.getInteger("size", 3);

  /**
   * With four or more callbacks, the checker accepts some orders that the oracle does not reach.
   * docs/how-it-works.md lists them.
   */
  private static final int MOST_CALLBACKS = 3;

  static Stream<Arguments> sizes() {
    return IntStream.rangeClosed(1, MOST_CALLBACKS)
        .boxed()
        .flatMap(
            callbacks ->
                IntStream.rangeClosed(0, SIZE - callbacks)
                    .mapToObj(steps -> Arguments.of(callbacks, steps)));
  }

  @ParameterizedTest(name = "{0} callbacks and {1} further steps")
  @MethodSource("sizes")
  void theCheckerAcceptsJustWhatTheOracleReaches(int callbacks, int steps) {
    AtomicInteger scenarios = new AtomicInteger();
    List<String> disagreements = new ArrayList<>();
    SmallScenarios.of(callbacks, steps)
        .forEach(
            scenario -> {
              scenarios.incrementAndGet();
              disagreements(scenario).forEach(disagreements::add);
            });
    System.out.printf(
        "%d callbacks and %d steps: %d scenarios, %d disagreements%n",
        callbacks, steps, scenarios.get(), disagreements.size());
    assertTrue(scenarios.get() > 0);
    assertEquals(
        List.of(),
        disagreements.stream()
            .sorted(Comparator.comparingInt(String::length))
            .limit(Integer.getInteger("shown", 5))
            .toList());
  }

  /**
   * The oracle passes each run that it lists to the checker, and throws if the checker rejects it.
   */
  private static Stream<String> disagreements(Scenario scenario) {
    try {
      Orders reached = Oracle.orders(scenario, Duration.ofDays(1));
      assertTrue(reached.exhaustive());
      Set<List<String>> listed =
          reached.orders().stream().map(Order::lines).collect(Collectors.toSet());
      return AcceptedOrders.of(scenario).stream()
          .filter(
              order ->
                  !listed.contains(order)
                      && !(Oracle.judge(scenario, order) instanceof Judgement.Permitted))
          .map(order -> "\n" + ScriptPrinter.print(scenario) + "only the checker has " + order);
    } catch (IllegalStateException refused) {
      return Stream.of("\n" + ScriptPrinter.print(scenario) + refused.getMessage());
    }
  }
}
