package dev.loopspec.reference;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.reference.io.TcpSocket;
import dev.loopspec.spi.Handle;
import dev.loopspec.spi.LoopClock;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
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

  /** The loop waits so long for real I/O that a busy machine cannot change the order. */
  private static ReferenceLoop patient() {
    return ReferenceLoop.onVirtualClock(Duration.ofSeconds(30));
  }

  @Test
  void callsAndStagesComeInTheOrderOfTheirStarts() {
    ReferenceLoop loop = patient();
    List<String> order = Collections.synchronizedList(new ArrayList<>());
    loop.run(
        () -> {
          for (int ms : List.of(20, 0)) {
            loop.runBlocking(
                () -> {
                  Thread.sleep(ms);
                  return order.add("runs " + ms);
                },
                result -> order.add("called " + ms));
            loop.whenComplete(
                new CompletableFuture<>().completeOnTimeout(1, ms, TimeUnit.MILLISECONDS),
                result -> order.add("stage " + ms));
          }
          loop.setImmediate(() -> order.add("immediate"));
          order.add("main");
        });
    assertEquals(
        List.of(
            "main",
            "runs 20",
            "runs 0",
            "called 20",
            "stage 20",
            "called 0",
            "stage 0",
            "immediate"),
        order);
  }

  @Test
  void aReplyOnItsWayBeatsAnHoursTimeout() throws IOException {
    ReferenceLoop loop = patient();
    List<String> order = new ArrayList<>();
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Thread backend =
          new Thread(
              () -> {
                try (Socket client = server.accept()) {
                  LoopClock.SYSTEM.block(Duration.ofMillis(20));
                  client.getOutputStream().write(client.getInputStream().read());
                } catch (IOException error) {
                  throw new UncheckedIOException(error);
                }
              });
      backend.start();
      loop.run(
          () -> {
            Handle timeout = loop.setTimeout(() -> order.add("timed out"), Duration.ofHours(1));
            TcpSocket socket =
                TcpSocket.connect(loop, (InetSocketAddress) server.getLocalSocketAddress());
            socket.onData(
                data -> {
                  order.add("reply");
                  timeout.cancel();
                  socket.close();
                });
            socket.write(ByteBuffer.allocate(1));
          });
    }
    assertEquals(List.of("reply"), order);
  }

  @Test
  void whatNeverRepliesLosesToItsTimeoutAndIsNamed() {
    ReferenceLoop loop = ReferenceLoop.onVirtualClock(Duration.ofMillis(20));
    List<String> order = new ArrayList<>();
    LeftWaitingException left =
        assertThrows(
            LeftWaitingException.class,
            () ->
                loop.run(
                    () -> {
                      loop.whenComplete(new CompletableFuture<>(), result -> order.add("reply"));
                      loop.runBlocking(
                          () -> new CompletableFuture<>().get(), result -> order.add("call"));
                      loop.setTimeout(() -> order.add("timed out"), Duration.ofHours(1));
                      loop.setInterval(() -> {}, Duration.ofHours(1)).unref();
                    }));
    assertEquals(List.of("timed out"), order);
    assertEquals(
        List.of("the I/O of VirtualClockTest.java:", "the blocking call of VirtualClockTest.java:"),
        left.waiting().stream().map(name -> name.replaceAll("\\d", "")).toList());
  }

  @Test
  void aChainOfImmediatesReachesItsTimerButAFiniteOneDoesNot() {
    int[] turns = {0};
    loop.run(
        () -> {
          loop.setTimeout(this::noteTime, Duration.ofHours(1));
          new Runnable() {
            @Override
            public void run() {
              if (times.isEmpty()) {
                turns[0]++;
                loop.setImmediate(this);
              }
            }
          }.run();
        });
    assertEquals(60, times.get(0).toMinutes());
    assertTrue(turns[0] > 1_000_000, turns[0] + " turns");
  }

  @Test
  void theClockNeverOverflows() {
    loop.run(
        () -> {
          loop.clock().block(Duration.ofDays(365L * 300));
          loop.setTimeout(this::noteTime, Duration.ofDays(2));
          loop.setTimeout(() -> times.add(Duration.ZERO), Duration.ofDays(1));
        });
    assertEquals(List.of(Duration.ZERO, Duration.ofNanos(Long.MAX_VALUE)), times);
  }

  @Test
  void aDelayThatIsTooLongIsWarnedOfOnEitherClock() {
    PrintStream before = System.err;
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    ReferenceLoop real = new ReferenceLoop();
    System.setErr(new PrintStream(said, true, StandardCharsets.UTF_8));
    try {
      loop.run(() -> loop.setTimeout(() -> {}, Duration.ofDays(30)));
      real.run(() -> real.setTimeout(() -> {}, Duration.ofDays(30)));
    } finally {
      System.setErr(before);
    }
    assertEquals(
        2,
        said.toString(StandardCharsets.UTF_8)
            .lines()
            .filter(line -> line.contains("30 days at VirtualClockTest.java"))
            .count());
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
