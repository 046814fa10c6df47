package dev.loopspec.reference;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.spi.Handle;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class QueuesAtSizeTest {
  private static final int MANY = 20_000;

  private final ReferenceLoop loop = ReferenceLoop.onVirtualClock();
  private final Random random = new Random(1);
  private final List<Integer> ran = new ArrayList<>();

  @Test
  void scatteredTimersFireByDeadlineAndCancelledOnesNever() {
    int[] delays = random.ints(MANY, 1, MANY).toArray();
    List<Integer> kept =
        IntStream.range(0, MANY).filter(n -> random.nextBoolean()).boxed().toList();
    loop.run(
        () ->
            cancelAllBut(
                kept, n -> loop.setTimeout(() -> ran.add(n), Duration.ofMillis(delays[n]))));
    assertEquals(kept.stream().sorted(Comparator.comparing(n -> delays[n])).toList(), ran);
  }

  @Test
  void immediatesKeepTheirOrderAndCancelledOnesNeverRun() {
    List<Integer> kept =
        IntStream.range(0, MANY).filter(n -> random.nextBoolean()).boxed().toList();
    loop.run(() -> cancelAllBut(kept, n -> loop.setImmediate(() -> ran.add(n))));
    assertEquals(kept, ran);
  }

  private void cancelAllBut(List<Integer> kept, IntFunction<Handle> schedule) {
    List<Handle> handles =
        IntStream.range(0, MANY)
            .mapToObj(schedule)
            .collect(Collectors.toCollection(ArrayList::new));
    kept.forEach(n -> handles.set(n, () -> {}));
    Collections.shuffle(handles, random);
    handles.forEach(Handle::cancel);
  }

  @Test
  void theHandleOfAnImmediateThatRanTouchesNoOther() {
    loop.run(
        () -> {
          Handle first = loop.setImmediate(() -> {});
          loop.setImmediate(
              () -> {
                IntStream.range(0, MANY).forEach(n -> loop.setImmediate(() -> ran.add(n)));
                first.unref();
                first.cancel();
              });
        });
    assertEquals(MANY, ran.size());
  }

  @Test
  void aCancelledTimerIsLetGoAtOnce() {
    loop.run(
        () -> {
          Duration hour = Duration.ofHours(1);
          loop.setTimeout(() -> {}, hour);
          Reference<Handle> cancelled = new WeakReference<>(loop.setTimeout(() -> {}, hour));
          loop.setTimeout(() -> {}, hour);
          System.gc();
          cancelled.get().cancel();
          System.gc();
          assertTrue(cancelled.refersTo(null));
        });
  }
}
