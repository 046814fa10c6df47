package dev.loopspec.check;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopspec.scenario.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HeadsTest {
  private final TimerBook book = new TimerBook();
  private final List<Work> waiting = new ArrayList<>();

  private Work arm(int delayMs, long time) {
    Work timer = new Work(waiting.size(), Kind.TIMEOUT);
    long due = time + delayMs * Deadline.MS;
    timer.deadline = new Deadline(time, delayMs, due, due);
    book.line(delayMs).add(timer);
    waiting.add(timer);
    return timer;
  }

  @Test
  void itAnswersAsASearchOfAllTimersWould() {
    Random random = new Random(1);
    for (long step = 1; step <= 3000; step++) {
      if (waiting.size() <= random.nextInt(40)) {
        arm(1 + random.nextInt(Heads.MOST_RIVALS), step * 10_007);
      } else {
        Work leaving = waiting.remove(random.nextInt(waiting.size()));
        leaving.line.remove(leaving);
      }
      Optional<Work> soonest =
          waiting.stream().min(Comparator.comparingLong(timer -> timer.deadline.latest()));
      assertEquals(soonest, Optional.ofNullable(book.heads.soonest()));
      assertEquals(
          soonest.map(timer -> timer.deadline.earliest()).orElse(Long.MAX_VALUE),
          book.heads.earliestDeadline());
      for (Work timer : waiting) {
        Line except = soonest.orElseThrow().line;
        assertEquals(
            waiting.stream()
                .anyMatch(
                    other -> other.line != except && other.deadline.surelyPrecedes(timer.deadline)),
            book.heads.before(timer.deadline, except) != null);
      }
    }
  }

  @Test
  void pastItsLimitItClaimsNothing() {
    IntStream.rangeClosed(1, Heads.MOST_RIVALS).forEach(delay -> arm(delay, 0));
    assertEquals(Deadline.MS, book.heads.earliestDeadline());
    arm(Heads.MOST_RIVALS + 1, 0);
    assertEquals(Position.Pass.NEVER, book.heads.earliestDeadline());
  }
}
