package dev.loopspec.reference.io;

import dev.loopspec.reference.ReferenceLoop;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/**
 * Keeps a given number of loopback connections open, and records every callback at both ends of
 * each.
 */
final class Churn {
  /**
   * How a connection ends after one echo, and the callbacks that its two ends must then have had.
   */
  enum Ending {
    CLIENT_ENDS("connect data end close", "data end close"),
    CLIENT_CLOSES("connect data close", "data end close"),
    CLIENT_RESETS("connect data close", "data error close"),
    SERVER_ENDS("connect data end close", "data data end close"),
    SERVER_RESETS("connect data error close", "data data close");

    final String client;
    final String server;

    Ending(String client, String server) {
      this.client = client;
      this.server = server;
    }
  }

  private static final List<Ending> ENDINGS = List.of(Ending.values());

  /**
   * How long the last connections have to finish. A callback that has not come by then counts as
   * lost.
   */
  private static final Duration GRACE = Duration.ofSeconds(60);

  final Map<String, Integer> expected = new TreeMap<>();
  final Map<String, Integer> histories = new TreeMap<>();
  long opened;
  long descriptorsAtStart;

  private final ReferenceLoop loop = new ReferenceLoop();
  private final int connections;
  private final Duration length;
  private TcpServer server;
  private boolean timeIsUp;
  private int lanes;
  private long descriptorsWhenIdle = Long.MAX_VALUE;

  Churn(int connections, Duration length) {
    this.connections = connections;
    this.length = length;
  }

  /** Runs, and returns how many descriptors were open when the loop had nothing left to do. */
  long run() {
    loop.run(
        () -> {
          server =
              TcpServer.listen(
                  loop, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), this::serve);
          // By the end, the server's descriptor is closed, but the selector's descriptors are still
          // open.
          descriptorsAtStart = SoakTest.openDescriptors() - 1;
          loop.setTimeout(() -> timeIsUp = true, length);
          loop.setTimeout(loop::close, length.plus(GRACE)).unref();
          loop.onBeforeExit(() -> descriptorsWhenIdle = SoakTest.openDescriptors());
          for (lanes = 0; lanes < connections; lanes++) {
            connect(lanes, 0);
          }
        });
    return descriptorsWhenIdle;
  }

  private void connect(int lane, int round) {
    if (timeIsUp && round >= ENDINGS.size()) {
      if (--lanes == 0) {
        server.close();
      }
      return;
    }
    byte number = (byte) ((lane + round) % ENDINGS.size());
    Ending ending = ENDINGS.get(number);
    opened++;
    expected.merge(ending + " client: " + ending.client, 1, Integer::sum);
    expected.merge(ending + " server: " + ending.server, 1, Integer::sum);
    TcpSocket socket = TcpSocket.connect(loop, server.address());
    List<String> events =
        follow(socket, () -> ending + " client: ", () -> connect(lane, round + 1));
    socket.write(ByteBuffer.wrap(new byte[] {number}));
    socket.onData(
        data -> {
          events.add("data");
          switch (ending) {
            case CLIENT_ENDS -> socket.end();
            case CLIENT_CLOSES -> socket.close();
            case CLIENT_RESETS -> socket.reset();
            case SERVER_ENDS, SERVER_RESETS -> socket.write(data);
          }
        });
  }

  private void serve(TcpSocket socket) {
    AtomicReference<Ending> ending = new AtomicReference<>();
    List<String> events = follow(socket, () -> ending + " server: ", () -> {});
    socket.onData(
        data -> {
          events.add("data");
          if (ending.getAndSet(ENDINGS.get(data.get(0))) == null) {
            socket.write(data);
          } else if (ending.get() == Ending.SERVER_ENDS) {
            socket.end();
          } else {
            socket.reset();
          }
        });
  }

  private List<String> follow(TcpSocket socket, Supplier<String> title, Runnable afterClose) {
    List<String> events = new ArrayList<>();
    socket
        .onConnect(() -> events.add("connect"))
        .onError(error -> events.add("error"))
        .onEnd(
            () -> {
              events.add("end");
              socket.end();
            })
        .onClose(
            () -> {
              events.add("close");
              histories.merge(title.get() + String.join(" ", events), 1, Integer::sum);
              afterClose.run();
            });
    return events;
  }
}
