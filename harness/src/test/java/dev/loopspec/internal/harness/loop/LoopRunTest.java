package dev.loopspec.internal.harness.loop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.harness.Patience;
import dev.loopspec.internal.harness.Playing;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.harness.Variation;
import dev.loopspec.internal.harness.Watchdog;
import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Trace;
import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class LoopRunTest {
  private static final Scenario EMPTY = Scenario.of(Callback.of(Kind.MAIN));

  private static Subject subject(Runnable afterMain) {
    return LoopSubject.of(
        () ->
            new EventLoop() {
              @Override
              public Set<Capability> capabilities() {
                return Set.of(Capability.ENDS_WHEN_IDLE);
              }

              @Override
              public void run(Runnable main) {
                main.run();
                afterMain.run();
              }
            });
  }

  @Test
  void aSilentRunGoesOnAndCanBeWatchedAgain() {
    Semaphore gate = new Semaphore(0);
    Patience usual = Patience.of(EMPTY, Conditions.PLAIN);
    try (Playing run = subject(gate::acquireUninterruptibly).start(EMPTY, Conditions.PLAIN)) {
      assertEquals(
          Trace.Ending.STALLED, run.watch(usual.withGrace(Watchdog.SLICE)).trace().ending());
      gate.release();
      assertEquals(Trace.Ending.ENDED, run.watch(usual).trace().ending());
    }
  }

  @Test
  void aSlowCloseOfAnUnusedLoopIsNotFollowedByACloseOfTheOneThatRuns() {
    AtomicInteger made = new AtomicInteger();
    Semaphore isRunning = new Semaphore(0);
    Semaphore closes = new Semaphore(0);
    List<Integer> closed = new CopyOnWriteArrayList<>();
    Subject subject =
        LoopSubject.of(
            () ->
                new EventLoop() {
                  /**
                   * The kit creates the first loop only to inspect it. The second is the one that
                   * is never used.
                   */
                  final int number = made.incrementAndGet();

                  @Override
                  public Set<Capability> capabilities() {
                    return Set.of(Capability.ENDS_WHEN_IDLE);
                  }

                  @Override
                  public void run(Runnable main) {
                    main.run();
                    isRunning.release(3);
                    closes.acquireUninterruptibly(2);
                  }

                  @Override
                  public void close() {
                    if (number > 1) {
                      isRunning.acquireUninterruptibly();
                      closed.add(number);
                      closes.release();
                    }
                  }
                });
    subject.play(EMPTY, Conditions.of(Variation.Simple.CLOSED_UNUSED));
    assertEquals(List.of(2, 2), List.copyOf(closed).subList(0, 2));
  }

  @Test
  void onlyANeighbourSharesALoopsThread() {
    List<Thread> threads = new CopyOnWriteArrayList<>();
    Subject subject = subject(() -> threads.add(Thread.currentThread()));
    subject.play(EMPTY);
    subject.play(EMPTY, Conditions.of(new Variation.AfterLoop(EMPTY)));
    assertEquals(List.of(threads.get(0), threads.get(1), threads.get(1)), threads);
    assertNotEquals(threads.get(0), threads.get(1));
  }
}
