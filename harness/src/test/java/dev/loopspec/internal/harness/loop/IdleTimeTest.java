package dev.loopspec.internal.harness.loop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopspec.internal.harness.Conditions;
import dev.loopspec.internal.harness.Variation;
import dev.loopspec.internal.harness.Watchdog;
import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.spi.LoopClock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** While a loop waits, only the processor time of its own threads counts against it. */
class IdleTimeTest {
  @Test
  void aLoopIsMeasuredOnceThoseBeforeItHaveClosed() {
    AtomicInteger closing = new AtomicInteger();
    List<Integer> closingAtStart = new CopyOnWriteArrayList<>();
    class SlowToClose implements EventLoop {
      private volatile boolean hasRun;

      @Override
      public Set<Capability> capabilities() {
        return Set.of(Capability.ENDS_WHEN_IDLE);
      }

      @Override
      public void run(Runnable main) {
        closingAtStart.add(closing.getAndIncrement());
        hasRun = true;
        main.run();
      }

      @Override
      public void close() {
        if (hasRun) {
          LoopClock.SYSTEM.block(Watchdog.SLICE.multipliedBy(4));
          closing.decrementAndGet();
        }
      }
    }
    LoopSubject subject = LoopSubject.of(SlowToClose::new);
    Scenario empty =
        new Scenario(List.of(new Callback(Kind.MAIN, 0, List.of(List.of()))), false, false);
    subject.play(empty, Conditions.PLAIN);
    subject.play(empty, Conditions.of(Variation.Simple.COUNTS_OTHER_THREADS));
    assertEquals(List.of(0, 0), closingAtStart);
  }

  @Test
  void neitherOurThreadsNorTheLoopsOwnCountAmongTheOthers() throws Exception {
    LoopThreads threads = new LoopThreads();
    CompletableFuture<Void> end = new CompletableFuture<>();
    try {
      Thread theLoops =
          threads
              .helpers
              .submit(
                  () -> {
                    LoopThreads.daemon(end::join).start();
                    Thread helper = new Thread(end::join);
                    helper.start();
                    return helper;
                  })
              .get();
      assertEquals(Set.of(theLoops), threads.timeOfOthers(Thread.currentThread()).keySet());
      // The time is read from a thread other than the loop's. What the loop's thread used while
      // starting must not count as part of the wait.
      assertEquals(0, threads.usedSince(Map.of(), theLoops));
    } finally {
      end.complete(null);
      threads.helpers.shutdown();
    }
  }
}
