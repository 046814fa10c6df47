package dev.loopspec.internal.spec.check;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.scenario.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ListHeapTest {
  private final TimerHistory timers = new TimerHistory();
  private final List<Work> waiting = new ArrayList<>();

  private void arm(int delayMs, int time) {
    Work timer = new Work(waiting.size(), Kind.TIMEOUT);
    timer.deadline = Deadline.after(time, time, time, delayMs);
    timers.list(delayMs).add(timer);
    waiting.add(timer);
  }

  @Test
  void itAnswersAsASearchOfAllTimersWould() {
    Random random = new Random(1);
    for (int step = 1; step <= 3000; step++) {
      if (waiting.size() <= random.nextInt(40)) {
        arm(1 + random.nextInt(Move.MOST_RIVALS), step * 10_007);
      } else {
        Work leaving = waiting.remove(random.nextInt(waiting.size()));
        leaving.queue.remove(leaving);
      }
      Optional<Work> soonest =
          waiting.stream().min(Comparator.comparingLong(timer -> timer.deadline.latest()));
      assertEquals(soonest, Optional.ofNullable(timers.heap.soonest()));
      assertEquals(
          soonest.map(timer -> timer.deadline.earliest()).orElse(Long.MAX_VALUE),
          timers.heap.earliestDeadline());
      for (Work timer : waiting) {
        assertEquals(timer.older == null, timers.heap.any(timer.deadline.latest(), timer::equals));
        assertFalse(timers.heap.any(timer.deadline.latest() - 1, timer::equals));
        assertEquals(
            timer != soonest.orElseThrow(), timers.heap.hasOwedBy(timer.deadline.latest() - 1));
      }
    }
  }

  @Test
  void pastItsLimitItClaimsNothing() {
    IntStream.rangeClosed(1, Move.MOST_RIVALS).forEach(delay -> arm(delay, 0));
    assertEquals(Deadline.MS, timers.heap.earliestDeadline());
    assertTrue(timers.heap.any(Long.MAX_VALUE, waiting.get(Move.MOST_RIVALS - 1)::equals));
    arm(Move.MOST_RIVALS + 1, 0);
    assertEquals(Deadline.LONG_AGO, timers.heap.earliestDeadline());
    assertEquals(
        Move.MOST_RIVALS,
        waiting.stream().filter(timer -> timers.heap.any(Long.MAX_VALUE, timer::equals)).count());
  }
}
