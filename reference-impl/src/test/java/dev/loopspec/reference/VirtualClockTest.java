package dev.loopspec.reference;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopspec.spi.Handle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class VirtualClockTest {
  private final ReferenceLoop loop = ReferenceLoop.onVirtualClock();
  private final List<Duration> times = new ArrayList<>();

  private void noteTime() {
    times.add(Duration.ofNanos(loop.clock().nanoTime()));
  }

  @Test
  void timersFireExactlyWhenDue() {
    loop.run(
        () -> {
          Handle interval = loop.setInterval(this::noteTime, Duration.ofMinutes(25));
          loop.setTimeout(interval::cancel, Duration.ofHours(1));
        });
    noteTime();
    assertEquals(Stream.of(25, 50, 60).map(Duration::ofMinutes).toList(), times);
  }

  @Test
  void theLongestDelayIsKeptAndALongerOneCountsAsTheShortest() {
    Duration longest = Duration.ofMillis(Integer.MAX_VALUE);
    loop.run(
        () -> {
          loop.setTimeout(this::noteTime, longest);
          loop.setTimeout(this::noteTime, longest.plusMillis(1));
        });
    assertEquals(List.of(Duration.ofMillis(1), longest), times);
  }

  @Test
  void backgroundIoTakesNoTime() {
    loop.run(() -> loop.startBackgroundIo(this::noteTime));
    assertEquals(List.of(Duration.ZERO), times);
  }

  @Test
  void blockingLetsTimePass() {
    loop.run(
        () -> {
          loop.setTimeout(this::noteTime, Duration.ofMinutes(1));
          loop.clock().block(Duration.ofHours(2));
        });
    assertEquals(List.of(Duration.ofHours(2)), times);
  }

  @Test
  void timeStandsStillForThePool() {
    loop.run(
        () -> {
          loop.setTimeout(this::noteTime, Duration.ofMillis(1));
          loop.runBlocking(
              () -> {
                Thread.sleep(30);
                return true;
              },
              result -> noteTime());
        });
    assertEquals(List.of(Duration.ZERO, Duration.ofMillis(1)), times);
  }

  @Test
  void aTimeoutCanEndTheWaitForAStage() {
    CompletableFuture<String> never = new CompletableFuture<>();
    loop.run(
        () -> {
          loop.whenComplete(never, result -> noteTime());
          loop.setTimeout(() -> never.cancel(false), Duration.ofHours(1));
        });
    assertEquals(List.of(Duration.ofHours(1)), times);
  }
}
