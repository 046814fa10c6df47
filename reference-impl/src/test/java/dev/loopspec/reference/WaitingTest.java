package dev.loopspec.reference;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class WaitingTest {
  private final ReferenceLoop loop = new ReferenceLoop();

  @Test
  void anIdleLoopParksItsThread() throws InterruptedException {
    Thread thread =
        new Thread(() -> loop.run(() -> loop.setTimeout(() -> {}, Duration.ofHours(1))));
    thread.start();
    while (thread.getState() != Thread.State.TIMED_WAITING) {
      Thread.sleep(1);
    }
    loop.close();
    thread.join();
    assertEquals(Thread.State.TERMINATED, thread.getState());
  }

  @Test
  void aPollThatMayNotWaitStillServesChannels() throws IOException {
    List<String> ran = new ArrayList<>();
    Pipe pipe = Pipe.open();
    try (Pipe.SinkChannel sink = pipe.sink()) {
      sink.write(ByteBuffer.allocate(1));
      loop.run(
          () -> {
            assertDoesNotThrow(
                    () ->
                        loop.watch(
                            pipe.source(), () -> ran.add("readable"), () -> ran.add("writable")))
                .await(true, false);
            loop.setImmediate(loop::exit);
          });
    }
    assertEquals(List.of("readable"), ran);
  }

  @Test
  void aWorkerIsANamedDaemon() {
    List<Thread> workers = new ArrayList<>();
    loop.run(() -> loop.runBlocking(Thread::currentThread, result -> workers.add(result.get())));
    assertEquals("loopspec-worker-1", workers.get(0).getName());
    assertTrue(workers.get(0).isDaemon());
  }

  @Test
  void anInterruptFlagThatACallbackLeavesStopsNothingAndIsSetAgainAtTheEnd() {
    List<String> ran = new ArrayList<>();
    loop.run(
        () -> {
          loop.setTimeout(() -> ran.add("timeout"), Duration.ofMillis(30));
          Thread.currentThread().interrupt();
        });
    assertTrue(Thread.interrupted());
    assertEquals(List.of("timeout"), ran);
  }

  @Test
  void anInterruptOutlivesTheWaitForTheWorkers() {
    loop.run(() -> loop.runBlocking(() -> true, result -> Thread.currentThread().interrupt()));
    assertTrue(Thread.interrupted());
  }
}
