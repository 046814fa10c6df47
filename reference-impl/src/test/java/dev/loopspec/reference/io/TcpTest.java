package dev.loopspec.reference.io;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.reference.PhaseProbe;
import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.reference.Watch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TcpTest {
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  private final ReferenceLoop loop = new ReferenceLoop();
  private final List<String> seen = new ArrayList<>();
  private TcpServer server;

  /** Connects to a server that takes this one connection. */
  private TcpSocket connectTo(Consumer<TcpSocket> serverSide) {
    server =
        TcpServer.listen(
            loop,
            ANY_PORT,
            socket -> {
              server.close();
              serverSide.accept(socket);
            });
    return TcpSocket.connect(loop, server.address());
  }

  private void note(String event) {
    seen.add(event + " in " + PhaseProbe.current());
  }

  private TcpSocket noteFailure(TcpSocket socket) {
    return socket
        .onError(error -> note(error.getClass().getSimpleName()))
        .onClose(() -> note("close"));
  }

  private static ByteBuffer oneByte() {
    return ByteBuffer.wrap(new byte[] {7});
  }

  @Test
  void anEchoGoesThroughEveryEvent() {
    loop.run(
        () -> {
          TcpSocket client = noteFailure(connectTo(socket -> socket.onData(socket::write)));
          client
              .onConnect(() -> note("connect"))
              .onData(data -> note("data " + data.get()))
              .onEnd(() -> note("end"));
          client.write(oneByte());
          client.end();
        });
    assertEquals(
        List.of("connect in POLL", "data 7 in POLL", "end in POLL", "close in CLOSE"), seen);
  }

  @Test
  void aConnectThatFailsAtOnceIsReportedInThePendingPhase() {
    loop.run(
        () -> {
          noteFailure(TcpSocket.connect(loop, InetSocketAddress.createUnresolved("localhost", 0)));
          loop.setImmediate(() -> seen.add("immediate"));
        });
    assertEquals(List.of("UnknownHostException in PENDING", "immediate", "close in CLOSE"), seen);
  }

  @Test
  void aClosedServerFreesItsPortAtOnce() {
    loop.run(
        () -> {
          TcpServer first = TcpServer.listen(loop, ANY_PORT, socket -> note("accepted"));
          first.close();
          TcpServer.listen(loop, first.address(), socket -> note("accepted")).close();
          TcpSocket.connect(loop, first.address())
              .onConnect(() -> seen.add("connect"))
              .onError(error -> seen.add(error.getClass().getSimpleName()));
        });
    assertEquals(List.of("ConnectException"), seen);
  }

  @Test
  void aRefusedConnectIsAnErrorAndThenAClose() throws IOException {
    try (Socket boundOnly = new Socket()) {
      boundOnly.bind(ANY_PORT);
      loop.run(
          () ->
              TcpSocket.connect(loop, (InetSocketAddress) boundOnly.getLocalSocketAddress())
                  .onError(error -> seen.add(error.getClass().getSimpleName()))
                  .onClose(() -> note("close")));
    }
    assertEquals(List.of("ConnectException", "close in CLOSE"), seen);
  }

  @Test
  void anErrorWithoutAListenerGoesToTheLoopsHandler() {
    loop.run(
        () -> {
          loop.onError(error -> seen.add(error.getMessage()));
          TcpSocket.connect(loop, InetSocketAddress.createUnresolved("localhost", 0));
        });
    assertEquals(List.of("a socket without an onError listener failed"), seen);
  }

  @Test
  void aResetThatNothingListensForCostsOnlyItsConnection() {
    loop.run(
        () -> {
          TcpSocket client =
              connectTo(
                  socket ->
                      socket
                          .onData(socket::write)
                          .onClose(() -> loop.setImmediate(() -> seen.add("goes on"))));
          client.onData(data -> client.reset()).write(oneByte());
        });
    assertEquals(List.of("goes on"), seen);
  }

  @Test
  void aListenerMayKeepItsBytes() {
    List<ByteBuffer> kept = new ArrayList<>();
    loop.run(
        () -> {
          TcpSocket client =
              connectTo(
                  socket ->
                      socket.onData(
                          data -> {
                            kept.add(data);
                            socket.write(oneByte());
                          }));
          client
              .onData(
                  data -> {
                    if (kept.size() == 1) {
                      client.write(ByteBuffer.wrap(new byte[] {9}));
                      client.end();
                    }
                  })
              .write(oneByte());
        });
    assertEquals(List.of(oneByte(), ByteBuffer.wrap(new byte[] {9})), kept);
  }

  @Test
  void aSocketWithNoReaderClosesWhenItsPeerDoes() {
    loop.run(
        () -> {
          TcpSocket client = connectTo(socket -> socket.onClose(() -> note("close")));
          client.onConnect(client::close);
        });
    assertEquals(List.of("close in CLOSE"), seen);
  }

  @Test
  void aLateReaderGetsWhatCameBeforeIt() {
    loop.run(
        () -> {
          TcpSocket client =
              connectTo(
                  socket ->
                      loop.setTimeout(
                          () ->
                              socket
                                  .onData(data -> note("data " + data.get()))
                                  .onClose(() -> note("close")),
                          Duration.ofMillis(30)));
          client.write(oneByte());
          client.end();
        });
    assertEquals(List.of("data 7 in POLL", "close in CLOSE"), seen);
  }

  @Test
  void socketsThatNothingListensToLetTheLoopEnd() {
    loop.run(
        () -> {
          loop.onBeforeExit(() -> seen.add("idle"));
          connectTo(socket -> {}).write(oneByte());
        });
    assertEquals(List.of("idle"), seen);
  }

  @Test
  void aChannelThatTheJdkHasClosedIsNoLongerAwaited() throws IOException {
    SocketChannel channel = SocketChannel.open();
    loop.run(
        () -> {
          Watch watch = assertDoesNotThrow(() -> loop.watch(channel, () -> {}, () -> {}));
          assertDoesNotThrow(channel::close);
          watch.await(true, true);
          watch.close(() -> note("close"));
        });
    assertEquals(List.of("close in CLOSE"), seen);
  }

  @Test
  void thePeerSeesAResetAsAnError() {
    loop.run(
        () ->
            noteFailure(connectTo(socket -> socket.onData(data -> socket.reset())))
                .onData(data -> note("data"))
                .write(oneByte()));
    assertEquals(List.of("SocketException in POLL", "close in CLOSE"), seen);
  }

  @Test
  void aWriteThatFailsIsReportedInThePendingPhase() {
    AtomicReference<TcpSocket> client = new AtomicReference<>();
    Runnable writeUntilItFails =
        () -> {
          while (client.get().write(oneByte())) {
            Thread.onSpinWait();
          }
        };
    loop.run(
        () -> {
          client.set(
              connectTo(
                  socket -> socket.onData(data -> socket.reset()).onClose(writeUntilItFails)));
          client
              .get()
              .onError(error -> note("error"))
              .onClose(() -> note("close"))
              .write(oneByte());
        });
    assertEquals(List.of("error in PENDING", "close in CLOSE"), seen);
  }

  @Test
  void aServerMayAnswerAfterThePeerHasEnded() {
    loop.run(
        () ->
            connectTo(
                    socket ->
                        socket
                            .onData(data -> {})
                            .onEnd(
                                () ->
                                    loop.setTimeout(
                                        () -> {
                                          socket.write(oneByte());
                                          socket.end();
                                        },
                                        Duration.ofMillis(5))))
                .onData(data -> note("data " + data.get()))
                .end());
    assertEquals(List.of("data 7 in POLL"), seen);
  }

  @Test
  void aWriteAfterThePeerEndedTheConnectionIsReportedOnce() {
    loop.run(
        () ->
            connectTo(
                    socket ->
                        socket
                            .onData(data -> {})
                            .onError(error -> note(error.getMessage()))
                            .onClose(
                                () ->
                                    seen.add(
                                        "taken: "
                                            + socket.write(oneByte())
                                            + " "
                                            + socket.write(oneByte()))))
                .end());
    assertEquals(
        List.of(
            "taken: false false",
            "1 bytes were not sent: the peer has ended the connection; to answer after that, set onEnd in PENDING"),
        seen);
  }

  @Test
  void aPausedReaderHoldsTheWriterBackAndNothingIsLost() {
    byte[] sent = new byte[32 << 20];
    new Random(1).nextBytes(sent);
    ByteBuffer source = ByteBuffer.wrap(sent);
    ByteBuffer received = ByteBuffer.allocate(sent.length);
    AtomicLong mostUnsent = new AtomicLong();
    CompletableFuture<Void> heldBack = new CompletableFuture<>();
    int piece = 10_000;
    loop.run(
        () -> {
          TcpSocket writer =
              connectTo(
                  reader -> {
                    reader.onData(received::put).pause();
                    loop.whenComplete(
                        heldBack,
                        held -> {
                          seen.add(received.position() + " bytes read while paused");
                          reader.resume();
                        });
                  });
          Runnable pump =
              () -> {
                while (source.hasRemaining()) {
                  ByteBuffer next =
                      source.slice(source.position(), Math.min(piece, source.remaining()));
                  source.position(source.position() + next.remaining());
                  if (!writer.write(next)) {
                    mostUnsent.accumulateAndGet(writer.unsentBytes(), Math::max);
                    heldBack.complete(null);
                    return;
                  }
                }
                writer.end();
              };
          writer.onConnect(pump).onDrain(pump);
        });
    assertEquals(List.of("0 bytes read while paused"), seen);
    assertTrue(
        mostUnsent.get() >= 65_536 && mostUnsent.get() < 65_536 + piece, mostUnsent::toString);
    assertArrayEquals(sent, received.array());
  }

  @Test
  void oneHugeWriteArrivesWholeThoughItsBufferIsReused() {
    byte[] sent = new byte[8 << 20];
    new Random(2).nextBytes(sent);
    ByteBuffer received = ByteBuffer.allocate(sent.length);
    loop.run(
        () -> {
          TcpSocket writer = connectTo(reader -> reader.onData(received::put));
          writer.onConnect(
              () -> {
                byte[] reused = sent.clone();
                assertFalse(writer.write(ByteBuffer.wrap(reused)));
                Arrays.fill(reused, (byte) 0);
                writer.end();
                assertThrows(IllegalStateException.class, () -> writer.write(oneByte()));
              });
        });
    assertArrayEquals(sent, received.array());
  }

  @Test
  void aPortInUseIsRefusedAndIsFreeInTheCloseCallback() {
    loop.run(
        () -> {
          TcpServer first = TcpServer.listen(loop, ANY_PORT, TcpSocket::close);
          Runnable listenAgain =
              () ->
                  TcpServer.listen(loop, first.address(), TcpSocket::close)
                      .onClose(() -> note("close"))
                      .close();
          assertTrue(
              assertThrows(UncheckedIOException.class, listenAgain::run)
                  .getMessage()
                  .startsWith("cannot listen on " + first.address()));
          loop.setImmediate(first.onClose(listenAgain)::close);
        });
    assertEquals(List.of("close in CLOSE"), seen);
  }

  @Test
  void unrefdSocketsLetTheLoopEnd() {
    loop.run(
        () -> {
          loop.onBeforeExit(() -> seen.add("idle"));
          TcpServer unrefd = TcpServer.listen(loop, ANY_PORT, TcpSocket::close);
          unrefd.setRef(false);
          noteFailure(TcpSocket.connect(loop, unrefd.address())).onData(data -> {}).setRef(false);
        });
    assertEquals(List.of("idle"), seen);
  }
}
