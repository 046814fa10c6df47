package dev.loopspec.reference.io;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.reference.Watch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Sockets in a process whose system calls fail. Needs a C compiler, for the mocks. */
@Tag("mocks")
@EnabledOnOs(OS.LINUX)
@Timeout(60)
class SystemFailuresTest {
  @TempDir Path folder;

  /** Connects a given number of clients to an echo server that has no listener for errors. */
  static final class Clients {
    /**
     * The server accepts one connection per turn, so after this many turns it has used up all spare
     * descriptors.
     */
    private static final int TURNS_HELD = 20;

    private Clients() {}

    private static void afterTurns(ReferenceLoop loop, int turns, Runnable action) {
      loop.setImmediate(turns == 1 ? action : () -> afterTurns(loop, turns - 1, action));
    }

    public static void main(String[] args) {
      ReferenceLoop loop = new ReferenceLoop();
      Set<String> seen = new TreeSet<>();
      AtomicInteger open = new AtomicInteger(Integer.parseInt(args[0]));
      loop.run(
          () -> {
            TcpServer server =
                TcpServer.listen(
                    loop,
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                    socket -> socket.onData(socket::write));
            for (int left = open.get(); left > 0; left--) {
              TcpSocket client = TcpSocket.connect(loop, server.address());
              client
                  .onData(
                      data -> {
                        seen.add("echo");
                        afterTurns(loop, TURNS_HELD, client::close);
                      })
                  .onError(error -> seen.add("error"))
                  .onClose(
                      () -> {
                        if (open.decrementAndGet() == 0) {
                          server.close();
                        }
                      })
                  .write(ByteBuffer.allocate(1));
              // With no descriptor left the server can accept only once some client has gone.
              if (left % 2 == 1 && open.get() > 1) {
                afterTurns(loop, TURNS_HELD, client::close);
              }
            }
          });
      System.out.print(seen);
    }
  }

  /**
   * Counts the callbacks that a channel gets in a given number of polls, while it is both readable
   * and writable.
   */
  static final class BothReady {
    private BothReady() {}

    public static void main(String[] args) throws IOException {
      ServerSocketChannel server =
          ServerSocketChannel.open()
              .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      SocketChannel client = SocketChannel.open(server.getLocalAddress());
      server.accept().write(ByteBuffer.allocate(2));
      // Both bytes were sent together, so once one has been read, the other is certain to be
      // waiting.
      client.read(ByteBuffer.allocate(1));
      int[] counts = {0, 0};
      ReferenceLoop loop = new ReferenceLoop();
      loop.run(
          () -> {
            try {
              Watch watch = loop.watch(client, () -> counts[0]++, () -> counts[1]++);
              watch.await(true, true);
              Clients.afterTurns(loop, Integer.parseInt(args[0]), () -> watch.close(() -> {}));
            } catch (IOException error) {
              throw new UncheckedIOException(error);
            }
          });
      System.out.print(Arrays.toString(counts));
    }
  }

  private String run(String setUp, int clients) throws Exception {
    return run(setUp, Clients.class, clients);
  }

  private String run(String setUp, Class<?> program, int count) throws Exception {
    // The classes are loaded from one jar, as they are for users. Loading from a folder would need
    // a free descriptor for each class.
    Process process =
        new ProcessBuilder(
                "sh",
                "-ec",
                "\"$1/bin/jar\" cf \"$2/all.jar\" -C ../spec/target/classes dev -C target/classes dev -C target/test-classes dev/loopspec/reference/io; "
                    + setUp
                    + "; exec \"$1/bin/java\" -cp \"$2/all.jar\" \"$3\" \"$4\"",
                "sh",
                System.getProperty("java.home"),
                folder.toString(),
                program.getName(),
                String.valueOf(count))
            .redirectError(folder.resolve("errors").toFile())
            .start();
    String printed = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertEquals(0, process.waitFor(), Files.readString(folder.resolve("errors")));
    return printed;
  }

  private static String mock(String name) {
    return "cc -shared -fPIC -o \"$2/mock.so\" ../scripts/mocks/"
        + name
        + ".c -ldl; export LD_PRELOAD=\"$2/mock.so\"";
  }

  @Test
  void aConnectWithNoRouteIsAnError() throws Exception {
    assertEquals("[error]", run(mock("no-route"), 1));
  }

  @Test
  void aChannelThatIsReportedOnceForEachDirectionGetsBothCallbacksOnce() throws Exception {
    assertEquals("[10, 10]", run(mock("macos-kqueue"), BothReady.class, 10));
  }

  @Test
  void aRefusedOptionCostsNothing() throws Exception {
    assertEquals("[echo]", run(mock("macos-nodelay"), 1));
  }

  @Test
  void aShortageOfDescriptorsCostsOnlySomeConnections() throws Exception {
    assertEquals("[echo, error]", run("ulimit -n 64", 200));
    assertTrue(
        Files.readString(folder.resolve("errors"))
            .contains("a server without an onError listener failed"));
  }
}
