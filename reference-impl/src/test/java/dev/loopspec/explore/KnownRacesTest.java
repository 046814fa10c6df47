package dev.loopspec.explore;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.reference.promise.Promise;
import dev.loopspec.spi.Handle;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Small programs with known races. Each race is found and replayed, and the fixed program passes.
 */
class KnownRacesTest {
  private static final Duration SECOND = Duration.ofSeconds(1);

  interface Racy {
    /** Starts the program, and returns the assertions to run after it has ended. */
    Runnable start(ReferenceLoop loop, boolean isMended);
  }

  private static Promise<Boolean> io(ReferenceLoop loop) {
    return Promise.ofBlocking(loop, () -> true);
  }

  static Runnable lostUpdate(ReferenceLoop loop, boolean isMended) {
    int[] stored = {0};
    Supplier<Promise<Integer>> increment =
        () ->
            Promise.ofBlocking(loop, () -> stored[0])
                .thenCompose(read -> Promise.ofBlocking(loop, () -> stored[0] = read + 1));
    Promise<Integer> first = increment.get();
    if (isMended) {
      first.thenCompose(done -> increment.get());
    } else {
      loop.setTimeout(() -> increment.get().thenAccept(done -> {}), SECOND);
    }
    return () -> assertEquals(2, stored[0]);
  }

  static Runnable timeoutAgainstAReply(ReferenceLoop loop, boolean isMended) {
    List<String> answers = new ArrayList<>();
    Handle timeout = loop.setTimeout(() -> answers.add("timed out"), SECOND);
    io(loop)
        .thenAccept(
            reply -> {
              timeout.cancel();
              if (!isMended || answers.isEmpty()) {
                answers.add("reply");
              }
            });
    return () -> assertEquals(1, answers.size());
  }

  static Runnable doubleCallback(ReferenceLoop loop, boolean isMended) {
    int[] finished = {0};
    int[] heard = {0};
    int[] calls = {0};
    for (int job = 0; job < 2; job++) {
      loop.runBlocking(
          () -> ++finished[0],
          result -> calls[0] += (isMended ? ++heard[0] : finished[0]) == 2 ? 1 : 0);
    }
    return () -> assertEquals(1, calls[0]);
  }

  static Runnable useAfterClose(ReferenceLoop loop, boolean isMended) {
    boolean[] closed = {false};
    Promise<?> used = io(loop).thenAccept(data -> assertFalse(closed[0]));
    loop.setTimeout(
        isMended ? () -> used.andFinally(() -> closed[0] = true) : () -> closed[0] = true, SECOND);
    return () -> assertTrue(closed[0]);
  }

  static Runnable staleReplyWins(ReferenceLoop loop, boolean isMended) {
    int[] shown = {0};
    for (int query : List.of(1, 2)) {
      io(loop).thenAccept(reply -> shown[0] = isMended ? Math.max(shown[0], query) : query);
    }
    return () -> assertEquals(2, shown[0]);
  }

  static Runnable zeroTimeoutIsTakenForLater(ReferenceLoop loop, boolean isMended) {
    boolean[] ready = {false};
    Runnable use = () -> assertTrue(ready[0]);
    loop.setImmediate(() -> ready[0] = true);
    var unused = isMended ? loop.setImmediate(use) : loop.setTimeout(use, Duration.ZERO);
    return () -> {};
  }

  static Runnable closeDeadlinesSwap(ReferenceLoop loop, boolean isMended) {
    List<String> order = new ArrayList<>();
    Runnable limit = () -> loop.setTimeout(() -> order.add("limit"), Duration.ofMillis(203));
    Runnable work = () -> loop.setTimeout(() -> order.add("work"), Duration.ofMillis(200));
    (isMended ? List.of(work, limit) : List.of(limit, work)).forEach(Runnable::run);
    return () -> assertEquals(List.of("work", "limit"), order);
  }

  static Runnable pollsOverlap(ReferenceLoop loop, boolean isMended) {
    int[] running = {0};
    int[] ticks = {0};
    Handle[] interval = new Handle[1];
    interval[0] =
        loop.setInterval(
            () -> {
              if (++ticks[0] == 3) {
                interval[0].cancel();
              }
              if (!isMended || running[0] == 0) {
                assertEquals(1, ++running[0]);
                io(loop).thenAccept(reply -> running[0]--);
              }
            },
            SECOND);
    return () -> {};
  }

  static Runnable rejectionIsHandledTooLate(ReferenceLoop loop, boolean isMended) {
    Promise<Boolean> first = io(loop);
    Promise<Boolean> second =
        Promise.ofBlocking(
            loop,
            () -> {
              throw new IOException("refused");
            });
    Promise<?> both =
        isMended ? Promise.all(loop, List.of(first, second)) : first.thenCompose(value -> second);
    both.then(value -> true, error -> false);
    return () -> {};
  }

  static Runnable entryExpiresBetweenCheckAndUse(ReferenceLoop loop, boolean isMended) {
    long expires = loop.clock().nanoTime() + Duration.ofMillis(3).toNanos();
    Supplier<Optional<String>> entry =
        () -> Optional.of("token").filter(token -> loop.clock().nanoTime() < expires);
    Optional<String> checked = entry.get();
    checked.ifPresent(
        token ->
            loop.setImmediate(() -> assertTrue((isMended ? checked : entry.get()).isPresent())));
    return () -> {};
  }

  static Stream<Named<Racy>> programs() {
    return Stream.of(
        Named.of("a lost update", KnownRacesTest::lostUpdate),
        Named.of("a timeout against a reply", KnownRacesTest::timeoutAgainstAReply),
        Named.of("a double callback", KnownRacesTest::doubleCallback),
        Named.of("use after close", KnownRacesTest::useAfterClose),
        Named.of("a stale reply wins", KnownRacesTest::staleReplyWins),
        Named.of("a zero timeout is taken for later", KnownRacesTest::zeroTimeoutIsTakenForLater),
        Named.of("close deadlines swap", KnownRacesTest::closeDeadlinesSwap),
        Named.of("polls overlap", KnownRacesTest::pollsOverlap),
        Named.of("a rejection is handled too late", KnownRacesTest::rejectionIsHandledTooLate),
        Named.of(
            "an entry expires between check and use",
            KnownRacesTest::entryExpiresBetweenCheckAndUse));
  }

  private static LoopProgram<Object> of(Racy racy, boolean isMended) {
    return loop -> Executors.callable(racy.start(loop, isMended));
  }

  @ParameterizedTest
  @MethodSource("programs")
  void isFoundAndReplayedAndItsMendedFormIsFree(Racy racy) {
    Explorer explorer = Explorer.defaults();
    explorer.replay("usual").explore(of(racy, false));
    ScheduleFailure found =
        assertThrows(ScheduleFailure.class, () -> explorer.explore(of(racy, false)));
    ScheduleFailure again =
        assertThrows(
            ScheduleFailure.class, () -> explorer.replay(found.replay()).explore(of(racy, false)));
    assertEquals(found.getCause().toString(), again.getCause().toString());
    assertEquals(found.timeline().size(), again.timeline().size());
    assertTrue(explorer.explore(of(racy, true)).exhaustive());
  }
}
