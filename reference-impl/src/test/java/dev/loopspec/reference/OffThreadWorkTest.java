package dev.loopspec.reference;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopspec.reference.io.TcpServer;
import dev.loopspec.reference.io.TcpSocket;
import dev.loopspec.rules.Phase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class OffThreadWorkTest {
  private final ReferenceLoop loop = new ReferenceLoop();
  private final List<Object> seen = new ArrayList<>();

  @Test
  void theLoopGoesOnWhileACallBlocks() {
    CompletableFuture<String> answer = new CompletableFuture<>();
    loop.run(
        () -> {
          loop.runBlocking(
              answer::get,
              result ->
                  seen.addAll(List.of(result.get(), PhaseProbe.current(), Thread.currentThread())));
          loop.setTimeout(() -> answer.complete("from a timer"), Duration.ofMillis(1));
        });
    assertEquals(List.of("from a timer", Phase.POLL, Thread.currentThread()), seen);
  }

  @Test
  void aFailureThatTheCallbackIgnoresIsThrownByGet() {
    IOException error = new IOException();
    loop.run(
        () -> {
          loop.onError(thrown -> seen.add(thrown.getCause()));
          loop.runBlocking(
              () -> {
                throw error;
              },
              result -> seen.add(result.get()));
        });
    assertEquals(List.of(error), seen);
  }

  @Test
  void asManyCallsBlockAtOnceAsThereAreWorkers() {
    ReferenceLoop wide = ReferenceLoop.withWorkers(9);
    CountDownLatch allStarted = new CountDownLatch(9);
    Callable<Thread> meet =
        () -> {
          allStarted.countDown();
          allStarted.await();
          return Thread.currentThread();
        };
    wide.run(
        () ->
            IntStream.range(0, 30)
                .forEach(call -> wide.runBlocking(meet, result -> seen.add(result.get()))));
    assertEquals(30, seen.size());
    assertEquals(9, Set.copyOf(seen).size());
    assertThrows(IllegalArgumentException.class, () -> ReferenceLoop.withWorkers(0));
  }

  @Test
  void whatCompletesDuringPollWaitsForTheNextOne() {
    loop.run(
        () ->
            loop.startIo(
                    () -> {
                      loop.startIo(() -> seen.add("second")).run();
                      loop.setImmediate(() -> seen.add("immediate"));
                    })
                .run());
    assertEquals(List.of("immediate", "second"), seen);
  }

  @Test
  void aStageKeepsTheLoopAliveAndDeliversOnIt() {
    Executor later = CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS);
    loop.run(
        () ->
            loop.whenComplete(
                CompletableFuture.supplyAsync(() -> "late", later),
                result ->
                    seen.addAll(
                        List.of(result.get(), PhaseProbe.current(), Thread.currentThread()))));
    assertEquals(List.of("late", Phase.POLL, Thread.currentThread()), seen);
  }

  @Test
  void aStageThatFailedBeforeDeliversItsOwnErrorLater() {
    IOException error = new IOException();
    loop.run(
        () -> {
          loop.whenComplete(
              CompletableFuture.failedFuture(error).thenApply(value -> value),
              result -> seen.add(result.error().orElseThrow()));
          loop.nextTick(() -> seen.add("tick"));
        });
    assertEquals(List.of("tick", error), seen);
  }

  @Test
  void completionsFromManyThreadsAllArriveInEachThreadsOrder() {
    int each = 20_000;
    List<List<Integer>> arrived = Stream.<List<Integer>>generate(ArrayList::new).limit(4).toList();
    loop.run(
        () -> {
          for (List<Integer> own : arrived) {
            List<Runnable> completers =
                IntStream.range(0, each).mapToObj(n -> loop.startIo(() -> own.add(n))).toList();
            new Thread(() -> completers.forEach(Runnable::run)).start();
          }
        });
    assertEquals(Collections.nCopies(4, IntStream.range(0, each).boxed().toList()), arrived);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noWakeUpIsLost(boolean onSelector) {
    loop.run(
        () -> {
          if (onSelector) {
            TcpServer.listen(
                    loop,
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                    TcpSocket::close)
                .setRef(false);
          }
          goBackAndForth(2_000);
        });
    assertEquals(2_000, seen.size());
    assertFalse(Thread.currentThread().isInterrupted());
  }

  private void goBackAndForth(int trips) {
    if (trips > 0) {
      loop.runBlocking(
          () -> trips,
          result -> {
            seen.add(result.get());
            goBackAndForth(trips - 1);
          });
    }
  }

  @Test
  void ioCompletesOnce() {
    loop.run(
        () -> {
          Runnable complete = loop.startIo(() -> seen.add("done"));
          complete.run();
          seen.add(assertThrows(IllegalStateException.class, complete::run).getMessage());
        });
    assertEquals(
        List.of("this I/O is already complete; run the Runnable from startIo only once", "done"),
        seen);
  }
}
