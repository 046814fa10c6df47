package dev.loopspec.reference.promise;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopspec.reference.ReferenceLoop;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class PromiseTest {
  private final ReferenceLoop loop = new ReferenceLoop();
  private final List<Object> seen = new ArrayList<>();

  @Test
  void aRejectionThatNothingHandlesEndsTheLoop() {
    IOException reason = new IOException();
    CompletionException ended =
        assertThrows(
            CompletionException.class,
            () -> loop.run(() -> Promise.reject(loop, reason).thenAccept(seen::add)));
    assertEquals(reason, ended.getCause());
    assertEquals(List.of(), seen);
  }

  @Test
  void blockingCallsAndStagesSettlePromises() {
    IOException reason = new IOException();
    loop.run(
        () ->
            Promise.ofBlocking(loop, () -> 1)
                .thenAccept(seen::add)
                .thenCompose(
                    nothing -> Promise.ofStage(loop, CompletableFuture.failedStage(reason)))
                .catching(seen::add));
    assertEquals(List.of(1, reason), seen);
  }

  @Test
  void aLongChainNeedsNoStack() {
    loop.run(
        () -> {
          Promise<Integer> count = Promise.resolve(loop, 0);
          for (int link = 0; link < 50_000; link++) {
            count = count.thenCompose(n -> Promise.resolve(loop, n + 1));
          }
          count.thenAccept(seen::add);
        });
    assertEquals(List.of(50_000), seen);
  }

  @Test
  void composingWithNullRejects() {
    loop.run(
        () ->
            Promise.resolve(loop, 1)
                .thenCompose(n -> null)
                .catching(reason -> seen.add(reason.getMessage())));
    assertEquals(
        List.of(
            "a promise is required here, not null; check what the callback of thenCompose or a similar method returns"),
        seen);
  }

  @Test
  void aPromiseOfAnotherLoopIsRefused() {
    ReferenceLoop other = new ReferenceLoop();
    AtomicReference<Promise<Integer>> foreign = new AtomicReference<>();
    other.run(() -> foreign.set(Promise.resolve(other, 1)));
    loop.run(
        () ->
            Promise.resolve(loop, 1)
                .thenCompose(n -> foreign.get())
                .catching(
                    reason -> {
                      seen.add(reason.getMessage());
                      return 0;
                    }));
    assertEquals(
        List.of("a promise cannot wait for a promise that belongs to a different loop"), seen);
  }
}
