package dev.loopspec.reference;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopspec.spi.LoopClock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class ClosingTest {
  enum Ending {
    CLOSE_FROM_A_CALLBACK,
    CLOSE_FROM_ANOTHER_THREAD,
    INTERRUPT,
    EXIT,
    UNHANDLED_ERROR
  }

  private final ReferenceLoop loop = new ReferenceLoop();

  @ParameterizedTest
  @EnumSource
  void everyEndingFreesThreadsAndChannels(Ending ending) throws Exception {
    Pipe pipe = Pipe.open();
    CompletableFuture<Thread> worker = new CompletableFuture<>();
    CompletableFuture<Void> ran =
        CompletableFuture.runAsync(
            () ->
                loop.run(
                    () -> {
                      watch(pipe);
                      loop.setTimeout(() -> {}, Duration.ofHours(1));
                      loop.runBlocking(
                          () -> {
                            worker.complete(Thread.currentThread());
                            return new CompletableFuture<>().get();
                          },
                          result -> {});
                      loop.whenComplete(worker, started -> end(ending));
                    }),
            task -> new Thread(task).start());

    assertEquals(
        ending == Ending.UNHANDLED_ERROR, ran.handle((done, error) -> error != null).get());
    assertFalse(pipe.source().isOpen());
    assertFalse(pipe.source().isRegistered());
    worker.get().join();
    pipe.sink().close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void runThrowsTheFirstErrorThatEndedIt(boolean mainThrows) {
    Runnable main =
        () -> {
          loop.onExit(
              () -> {
                throw new IllegalStateException("exit handler");
              });
          if (mainThrows) {
            throw new IllegalStateException("main");
          }
          loop.exit();
        };
    assertEquals(
        mainThrows ? "main" : "exit handler",
        assertThrows(CompletionException.class, () -> loop.run(main)).getCause().getMessage());
  }

  private void watch(Pipe pipe) {
    try {
      loop.watch(pipe.source(), () -> {}, () -> {}).await(true, false);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  private static void interruptOnceItSelects(Thread thread) {
    while (Arrays.stream(thread.getStackTrace())
        .noneMatch(frame -> frame.getMethodName().equals("select"))) {
      LoopClock.SYSTEM.block(Duration.ofMillis(1));
    }
    thread.interrupt();
  }

  private void end(Ending ending) {
    Executor later = CompletableFuture.delayedExecutor(10, TimeUnit.MILLISECONDS);
    switch (ending) {
      case CLOSE_FROM_A_CALLBACK -> loop.close();
      case CLOSE_FROM_ANOTHER_THREAD -> later.execute(loop::close);
      case INTERRUPT -> {
        Thread thread = Thread.currentThread();
        later.execute(() -> interruptOnceItSelects(thread));
      }
      case EXIT -> loop.exit();
      case UNHANDLED_ERROR -> throw new IllegalStateException();
    }
  }
}
