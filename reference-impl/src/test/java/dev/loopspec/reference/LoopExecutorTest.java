package dev.loopspec.reference;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LoopExecutorTest {
  static Stream<ReferenceLoop> loops() {
    return Stream.of(new ReferenceLoop(), ReferenceLoop.onVirtualClock(Duration.ofMinutes(1)));
  }

  @ParameterizedTest
  @MethodSource("loops")
  void tasksRunOnTheLoopInOrderAndAreRefusedAfterItsEnd(ReferenceLoop loop) {
    List<Integer> order = new ArrayList<>();
    IntConsumer submit =
        number -> loop.executor().execute(() -> loop.nextTick(() -> order.add(number)));
    submit.accept(0);
    loop.run(
        () ->
            loop.whenComplete(
                CompletableFuture.runAsync(() -> IntStream.range(1, 1000).forEach(submit)),
                done -> submit.accept(1000)));
    assertEquals(IntStream.rangeClosed(0, 1000).boxed().toList(), order.stream().sorted().toList());
    assertEquals(
        IntStream.range(0, 1000).boxed().toList(),
        order.stream().filter(number -> number < 1000).toList());
    assertThrows(RejectedExecutionException.class, () -> submit.accept(0));
  }

  @Test
  void aTaskThatRacesWithTheEndOfTheLoopIsEitherRunOrRefused() {
    for (int round = 0; round < 200; round++) {
      ReferenceLoop loop = new ReferenceLoop();
      int[] ran = {0};
      CompletableFuture<Integer> accepted =
          CompletableFuture.supplyAsync(
              () -> {
                int count = 0;
                try {
                  for (; count < 1000; count++) {
                    loop.executor().execute(() -> ran[0]++);
                  }
                } catch (RejectedExecutionException ended) {
                  // The exception is expected, and the count so far is the result.
                }
                return count;
              });
      loop.run(() -> {});
      assertEquals(accepted.join(), ran[0]);
    }
  }
}
