package dev.loopspec.internal.recorder;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import dev.loopspec.internal.fixtures.Fixture;
import dev.loopspec.oracle.Judgement;
import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class FixtureOrdersTest {
  private static final Scenario RACE =
      Scenario.of(
          Callback.of(Kind.MAIN, Step.of(Step.Op.SCHEDULE, 1), Step.of(Step.Op.SCHEDULE, 2)),
          Callback.of(Kind.TIMEOUT, Step.log("timeout")),
          Callback.of(Kind.IMMEDIATE, Step.log("immediate")));

  private static Fixture fixture(String... incomplete) {
    return new Fixture("", List.of(new Fixture.Variant(RACE, List.of())), List.of(incomplete));
  }

  @Test
  void bothOrdersOfARaceAreListed() {
    assertEquals(
        Set.of(List.of("timeout", "immediate"), List.of("immediate", "timeout")),
        FixtureOrders.of(fixture(), Duration.ofMillis(5)).outputs().stream()
            .map(FixtureOrders.Output::lines)
            .collect(Collectors.toSet()));
  }

  @Test
  void anIncompleteFixtureForbidsNothing() {
    List<String> lines = List.of("timeout");
    assertInstanceOf(Judgement.Forbidden.class, FixtureOrders.judge(fixture(), lines));
    assertInstanceOf(
        Judgement.Undecided.class, FixtureOrders.judge(fixture("uses a worker"), lines));
  }
}
