package dev.loopspec.explore;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * A program must not pass because it did its work, or failed, somewhere that the explorer does not
 * watch.
 */
@SuppressWarnings({"FutureReturnValueIgnored", "AssertionFailureIgnored", "ThreadPriorityCheck"})
class EscapesTest {
  interface Program {
    void start(ScheduledExecutorService pool) throws Exception;
  }

  private static void explore(Program program) {
    Explorer.defaults()
        .explore(
            loop -> {
              program.start(Explorer.newExecutor(loop));
              return () -> true;
            });
  }

  private static void assertFails(String pattern, Program program) {
    String message = assertThrows(ScheduleFailure.class, () -> explore(program)).getMessage();
    assertTrue(
        Pattern.compile(pattern.replace("HERE", "EscapesTest.java:\\d+")).matcher(message).find(),
        message);
  }

  @Test
  void eachWayToAnotherThreadIsNamedWithItsLineAndWhatToUse() {
    assertFails(
        "Thread.start at HERE hands work .* take an Executor",
        pool -> new Thread(() -> {}).start());
    assertFails(
        "CompletableFuture.runAsync at HERE .*Async method",
        pool -> CompletableFuture.runAsync(() -> {}));
    assertFails(
        "task \\(HERE\\) hands work .*Async method",
        pool -> CompletableFuture.runAsync(() -> {}, pool).thenRunAsync(() -> {}));
    assertFails(
        "orTimeout at HERE .*ScheduledExecutorService",
        pool -> new CompletableFuture<>().orTimeout(1, TimeUnit.HOURS));
    assertFails(
        "ForkJoinPool.execute at HERE", pool -> ForkJoinPool.commonPool().execute(() -> {}));
    assertFails(
        "at HERE .*sequential stream",
        pool -> IntStream.range(0, 1000).parallel().forEach(number -> {}));
  }

  @Test
  void threadsThatWereStartedEarlierAreNoticedToo() {
    ExecutorService real = Executors.newSingleThreadExecutor();
    Timer timer = new Timer(true);
    BlockingQueue<String> queue = new LinkedBlockingQueue<>();
    CompletableFuture<Thread> worker = new CompletableFuture<>();
    real.submit(() -> worker.complete(Thread.currentThread()) + queue.take());
    while (!worker.isDone() || worker.join().getState() != Thread.State.WAITING) {
      Thread.yield();
    }
    try {
      assertFails("submit at HERE", pool -> real.submit(() -> {}));
      assertFails("add at HERE", pool -> queue.add("work"));
      TimerTask nothing =
          new TimerTask() {
            @Override
            public void run() {}
          };
      assertFails("Timer.schedule at HERE", pool -> timer.schedule(nothing, 1));
    } finally {
      real.shutdownNow();
      timer.cancel();
    }
  }

  @Test
  void aWaitIsReportedAtOnceEvenIfTheProgramCatchesEverything() {
    assertFails(
        "CompletableFuture.join at HERE waits",
        pool -> CompletableFuture.runAsync(() -> {}, pool).join());
    assertFails(
        "FutureTask.get at HERE waits", pool -> pool.submit(() -> {}).get(1, TimeUnit.HOURS));
    assertFails("invokeAll at HERE waits", pool -> pool.invokeAll(List.of(() -> 1)));
    assertFails(
        "CountDownLatch.await at HERE waits",
        pool -> pool.submit(() -> new CountDownLatch(1).await(1, TimeUnit.HOURS)));
    assertFails(
        "awaitTermination at HERE waits",
        pool -> {
          pool.execute(() -> {});
          pool.awaitTermination(1, TimeUnit.HOURS);
        });
    assertFails(
        "Object.wait at HERE waits",
        pool -> {
          synchronized (pool) {
            while (!pool.isShutdown()) {
              pool.wait();
            }
          }
        });
  }

  @Test
  void otherThreadsAndALockThatIsSharedWithThemAreNoEscape() throws InterruptedException {
    ReentrantLock lock = new ReentrantLock(true);
    AtomicBoolean isDone = new AtomicBoolean();
    Thread neighbour =
        new Thread(
            () -> {
              while (!isDone.get()) {
                lock.lock();
                try {
                  CompletableFuture.runAsync(() -> fail("another test's"))
                      .exceptionally(error -> null)
                      .join();
                } finally {
                  lock.unlock();
                }
              }
            });
    neighbour.start();
    Runnable useTheLock =
        () -> {
          lock.lock();
          try {
            assertTrue(lock.isHeldByCurrentThread());
          } finally {
            lock.unlock();
          }
        };
    try {
      explore(pool -> Collections.nCopies(4, useTheLock).forEach(pool::execute));
    } finally {
      isDone.set(true);
      neighbour.join();
    }
  }

  @Test
  void anAssertionFailsTheRunWhereverItIsSwallowed() {
    assertFails("swallowed", pool -> pool.submit(() -> fail("swallowed")));
    assertFails(
        "swallowed",
        pool ->
            CompletableFuture.runAsync(() -> fail("swallowed"), pool).exceptionally(error -> null));
    assertFails(
        "Expected java.io.IOException",
        pool -> pool.submit(() -> assertThrows(IOException.class, () -> {})));
    assertFails(
        "rethrown",
        pool ->
            pool.submit(
                () -> {
                  try {
                    fail("rethrown");
                  } catch (AssertionError error) {
                    pool.shutdown();
                    throw error;
                  }
                }));
  }

  @Test
  void anAssertionThatIsCaughtOnPurposeIsNoFailure() {
    explore(
        pool -> {
          pool.submit(() -> assertThrows(AssertionError.class, () -> fail("expected")));
          try {
            fail("expected");
          } catch (AssertionError expected) {
            assertEquals("expected", expected.getMessage());
          }
        });
  }

  @Test
  void anExecutorOfAnEarlierRunIsRefused() {
    List<Executor> kept = new ArrayList<>();
    String message =
        assertThrows(
                IllegalStateException.class,
                () ->
                    explore(
                        pool -> {
                          kept.add(pool);
                          kept.get(0).execute(() -> {});
                        }))
            .getMessage();
    assertTrue(message.contains("belongs to an earlier run"), message);
  }

  @Test
  void theThreadKeepsItsHandlerForUncaughtExceptions() {
    Thread.UncaughtExceptionHandler before = Thread.currentThread().getUncaughtExceptionHandler();
    assertFails(
        "has replaced",
        pool -> Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {}));
    assertSame(before, Thread.currentThread().getUncaughtExceptionHandler());
  }
}
