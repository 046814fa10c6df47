package dev.loopspec.programs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.reference.io.FileIo;
import dev.loopspec.reference.io.TcpServer;
import dev.loopspec.reference.io.TcpSocket;
import dev.loopspec.spi.Handle;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's samples, and checks that the manual shows the same code. */
@Timeout(60)
class ManualTest {
  private static final List<String> TESTED_SOURCES =
      List.of(
          "src/main/java/dev/loopspec/programs/ReadFile.java",
          "src/test/java/dev/loopspec/programs/ManualTest.java");

  private final List<Object> seen = new ArrayList<>();

  @Test
  void everySampleIsCodeThatATestRuns() throws IOException {
    StringBuilder tested = new StringBuilder();
    for (String source : TESTED_SOURCES) {
      tested.append(withoutLayout(Files.readString(Path.of(source))));
    }
    List<List<String>> samples = Manual.blocks("java");
    assertFalse(samples.isEmpty());
    for (List<String> lines : samples) {
      String sample = String.join("\n", lines);
      assertTrue(tested.indexOf(withoutLayout(sample)) >= 0, "no test runs:\n" + sample);
    }
  }

  private static String withoutLayout(String code) {
    return code.replaceAll("(?m)^import .*", "").replaceAll("\\s", "");
  }

  @Test
  void blockingCallsAndStages(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("file"), "hello");
    CompletableFuture<String> stage = CompletableFuture.supplyAsync(() -> "reply");
    ReferenceLoop loop = new ReferenceLoop();
    loop.run(
        () -> {
          loop.runBlocking(() -> Files.size(file), size -> seen.add(size.get()));
          loop.whenComplete(stage, reply -> seen.add(reply.get()));
        });
    assertEquals(Set.of(5L, "reply"), Set.copyOf(seen));
  }

  @Test
  void promises(@TempDir Path folder) {
    Path file = folder.resolve("missing");
    ReferenceLoop loop = new ReferenceLoop();
    loop.run(
        () -> {
          FileIo.read(loop, file)
              .then(bytes -> bytes.length)
              .catching(error -> 0)
              .thenAccept(seen::add)
              .andFinally(() -> seen.add("done"));
        });
    assertEquals(List.of(0, "done"), seen);
  }

  @Test
  void tcp() {
    ByteArrayOutputStream received = new ByteArrayOutputStream();
    ReferenceLoop loop = new ReferenceLoop();
    loop.run(
        () -> {
          InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
          TcpServer echo =
              TcpServer.listen(
                  loop,
                  anyPort,
                  socket -> {
                    socket
                        .onDrain(socket::resume)
                        .onData(
                            data -> {
                              if (!socket.write(data)) {
                                socket.pause();
                              }
                            });
                  });
          TcpSocket client = TcpSocket.connect(loop, echo.address());
          client.onData(data -> received.writeBytes(bytesOf(data))).onClose(echo::close);
          client.write(StandardCharsets.UTF_8.encode("hello"));
          client.end();
        });
    assertEquals("hello", received.toString(StandardCharsets.UTF_8));
  }

  private static byte[] bytesOf(ByteBuffer data) {
    byte[] bytes = new byte[data.remaining()];
    data.get(bytes);
    return bytes;
  }

  @Test
  void virtualClock() {
    AtomicInteger minutes = new AtomicInteger();
    ReferenceLoop loop = ReferenceLoop.onVirtualClock();
    loop.run(
        () -> {
          Handle interval = loop.setInterval(minutes::incrementAndGet, Duration.ofMinutes(1));
          loop.setTimeout(interval::cancel, Duration.ofHours(1).plusSeconds(1));
        });
    assertEquals(60, minutes.get());
    assertEquals(Duration.ofSeconds(3601).toNanos(), loop.clock().nanoTime());
  }
}
