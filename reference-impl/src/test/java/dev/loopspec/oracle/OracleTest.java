package dev.loopspec.oracle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OracleTest {
  private static Callback timeout(double delay, String label) {
    return new Callback(Kind.TIMEOUT, delay, List.of(List.of(Step.log(label))));
  }

  /** A main script that schedules each of the callbacks. */
  private static Scenario scheduling(Stream<Callback> callbacks) {
    List<Callback> all = new ArrayList<>(callbacks.toList());
    all.add(
        0,
        Callback.of(
            Kind.MAIN,
            IntStream.rangeClosed(1, all.size())
                .mapToObj(id -> Step.of(Step.Op.SCHEDULE, id))
                .toArray(Step[]::new)));
    return new Scenario(all, false, false);
  }

  private static List<String> listed(List<Order> orders) {
    return orders.stream().map(order -> order.pauseMs() + " " + order.lines()).toList();
  }

  @Test
  void aRaceGivesBothOrdersWithTheirLeastPause() {
    Scenario race =
        Scenario.of(
            Callback.of(Kind.MAIN, Step.of(Step.Op.SCHEDULE, 1), Step.of(Step.Op.SCHEDULE, 2)),
            Callback.of(Kind.TIMEOUT, Step.log("timeout")),
            Callback.of(Kind.IMMEDIATE, Step.log("immediate")));
    List<Order> orders = Oracle.orders(race).orders();
    assertEquals(List.of("0 [immediate, timeout]", "1 [timeout, immediate]"), listed(orders));
  }

  @Test
  void thePauseBoundsTheListButNotTheJudgement() {
    Scenario scenario = scheduling(Stream.of(timeout(100, "slow"), timeout(10, "fast")));
    assertEquals(
        List.of("0 [fast, slow]"), listed(Oracle.orders(scenario, Duration.ofMillis(89)).orders()));
    assertEquals(
        List.of("0 [fast, slow]", "90 [slow, fast]"),
        listed(Oracle.orders(scenario, Duration.ofMillis(90)).orders()));
    assertEquals(
        90,
        ((Judgement.Permitted) Oracle.judge(scenario, List.of("slow", "fast"))).order().pauseMs());
  }

  @Test
  void twentyTimersOfOneDelayAreSearchedToTheEnd() {
    Scenario scenario = scheduling(IntStream.range(0, 20).mapToObj(id -> timeout(5, "t" + id)));
    Orders orders = Oracle.orders(scenario);
    assertTrue(orders.complete());
    assertEquals(1, orders.orders().size());
    List<String> swapped = new ArrayList<>(orders.orders().get(0).lines());
    Collections.swap(swapped, 18, 19);
    Judgement.Forbidden forbidden = (Judgement.Forbidden) Oracle.judge(scenario, swapped);
    assertEquals("19 timers.same-delay-in-order", forbidden.line() + " " + forbidden.rule());
  }

  @Test
  void aRunThatTheScenarioHasNoStepsForLeavesTheAnswerOpen() {
    Scenario scenario =
        scheduling(Stream.of(new Callback(Kind.INTERVAL, 5, List.of(List.of(Step.log("a"))))));
    assertEquals(Set.of(1), Oracle.orders(scenario).unknownRuns());
    assertTrue(Oracle.judge(scenario, List.of("a", "b")) instanceof Judgement.Undecided);
  }

  @Test
  void anUnrefdImmediateMayRunBeforeTheIoThatKeepsTheLoopAlive() {
    Scenario scenario =
        Scenario.of(
            Callback.of(
                Kind.MAIN,
                Step.of(Step.Op.SCHEDULE, 1),
                Step.of(Step.Op.SCHEDULE, 2),
                Step.of(Step.Op.UNREF, 2)),
            Callback.of(Kind.IO, Step.log("io")),
            Callback.of(Kind.IMMEDIATE, Step.log("immediate")));
    assertTrue(Oracle.judge(scenario, List.of("immediate", "io")) instanceof Judgement.Permitted);
  }

  @Test
  void tooManyOrdersAreNotCalledComplete() {
    assertFalse(
        Oracle.orders(
                scheduling(
                    IntStream.range(0, 7)
                        .mapToObj(id -> Callback.of(Kind.IO, Step.log("io" + id)))))
            .complete());
  }
}
