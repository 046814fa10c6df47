package dev.loopspec.internal.recorder;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class UnionTest {
  private static Scenario withTimeout(double delayMs, List<List<Step>> runs) {
    return Scenario.of(
        Callback.of(Kind.MAIN, Step.of(Step.Op.SCHEDULE, 1)),
        new Callback(Kind.TIMEOUT, delayMs, runs));
  }

  private static final Scenario RAN = withTimeout(5, List.of(List.of(Step.log("a"))));

  @Test
  void aRunThatOnlyOneSideSawIsAdded() {
    Scenario neverRan = withTimeout(5, List.of());
    assertEquals(Optional.of(RAN), Union.of(neverRan, RAN));
    assertEquals(Optional.of(RAN), Union.of(RAN, neverRan));
  }

  @Test
  void blocksAreMeasuredAndSoNotCompared() {
    assertEquals(
        Optional.of(RAN),
        Union.of(RAN, withTimeout(5, List.of(List.of(Step.log("a"), Step.of(Step.Op.BLOCK, 3))))));
  }

  @Test
  void otherLinesOrAnotherDelayMakeAnotherVariant() {
    assertEquals(Optional.empty(), Union.of(RAN, withTimeout(5, List.of(List.of(Step.log("b"))))));
    assertEquals(Optional.empty(), Union.of(RAN, withTimeout(6, List.of(List.of(Step.log("a"))))));
  }
}
