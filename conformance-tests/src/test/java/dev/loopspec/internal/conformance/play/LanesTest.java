package dev.loopspec.internal.conformance.play;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LanesTest {
  @Test
  void resultsKeepTheOrderOfTheItems() {
    List<Integer> even =
        new Lanes(8)
            .map(
                IntStream.range(0, 1000).boxed(),
                item -> Optional.of(item).filter(one -> one % 2 == 0));
    assertEquals(IntStream.range(0, 500).map(half -> 2 * half).boxed().toList(), even);
  }

  @Test
  void whatAJobThrowsReachesTheCaller() {
    assertThrows(
        ArithmeticException.class,
        () -> new Lanes(8).map(IntStream.range(-50, 50).boxed(), item -> Optional.of(1 / item)));
  }

  @Test
  void manyShortagesAtOnceHalveTheLanesOnlyOnce() {
    Lanes lanes = new Lanes(8);
    java.util.concurrent.Phaser together = new java.util.concurrent.Phaser(8);
    lanes.map(
        IntStream.range(0, 8).boxed(),
        item -> {
          together.arriveAndAwaitAdvance();
          lanes.narrow("memory ran short");
          return Optional.of(together.arriveAndAwaitAdvance());
        });
    assertEquals(
        Optional.of(
            "the kit reduced the number of loops that it runs at once from 8 to 4, because memory ran short"),
        lanes.note());
  }
}
