package dev.loopspec.reference.io;

import static java.util.Objects.requireNonNull;

import dev.loopspec.api.PublicApi;
import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.reference.Watch;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One end of a TCP connection, like Node's {@code net.Socket}.
 *
 * <p>Each event has only one listener. Listeners always run from the loop, and never synchronously
 * inside a method of the socket.
 */
@PublicApi
public final class TcpSocket {
  private static final int HIGH_WATER_BYTES = 64 * 1024;

  private record Link(SocketChannel channel, Watch watch) {}

  private final ReferenceLoop loop;
  private final Outbox outbox = new Outbox();

  /**
   * Null once the socket is closed, or if the attempt to connect failed before a channel was
   * registered.
   */
  private @Nullable Link link;

  private Runnable onConnect = () -> {};
  private @Nullable Consumer<ByteBuffer> onData;
  private Runnable onEnd = this::endOutput;
  private Runnable onDrain = () -> {};
  private Runnable onClose = () -> {};
  private Consumer<IOException> onError;

  /**
   * Bytes that arrived before there was a data listener. The socket stops reading until a listener
   * has received these bytes.
   */
  private @Nullable ByteBuffer unread;

  private boolean ref = true;
  private boolean awaitsEnd;
  private boolean connecting;
  private boolean paused;
  private boolean owesDrain;
  private boolean endWasCalled;
  private boolean ending;
  private boolean outputEnded;
  private boolean inputEnded;

  /** Whether an error has been reported, or is queued to be reported in the pending phase. */
  private boolean failed;

  private boolean closed;
  private boolean isClient;

  private TcpSocket(ReferenceLoop loop) {
    this.loop = loop;
    this.onError = error -> Unheard.report(loop, "a socket", error);
  }

  /**
   * Starts to connect. Even if the attempt fails at once, the error is reported later, in the
   * loop's pending phase.
   */
  public static TcpSocket connect(ReferenceLoop loop, InetSocketAddress address) {
    loop.checkThread("connect");
    TcpSocket socket = new TcpSocket(loop);
    socket.connecting = true;
    socket.isClient = true;
    try {
      if (address.isUnresolved()) {
        throw new UnknownHostException(address.getHostString() + " is not resolved");
      }
      socket.attach(SocketChannel.open()).connect(address);
      socket.expectReply();
      socket.updateWatch();
    } catch (IOException error) {
      socket.failInPendingPhase(error);
    } catch (UnsupportedAddressTypeException noIpv6) {
      socket.failInPendingPhase(new IOException("this system cannot reach " + address, noIpv6));
    }
    return socket;
  }

  static TcpSocket accepted(ReferenceLoop loop, SocketChannel channel) throws IOException {
    TcpSocket socket = new TcpSocket(loop);
    socket.attach(channel);
    socket.updateWatch();
    return socket;
  }

  /**
   * Tells a loop on a virtual clock to wait for the peer's reply. Only a client does this, because
   * what a server sends is taken to be a reply that needs no answer.
   */
  private void expectReply() {
    if (isClient && link != null) {
      link.watch.expectReply();
    }
  }

  private SocketChannel attach(SocketChannel channel) throws IOException {
    try {
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    } catch (IOException alreadyReset) {
      // On macOS, setting this option fails if the peer has reset the connection. The first read or
      // write will report that.
    }
    try {
      link = new Link(channel, loop.watch(channel, this::readable, this::writable));
      return channel;
    } catch (IOException | RuntimeException error) {
      channel.close();
      throw error;
    }
  }

  /** Sets the listener that runs when the connection is established. */
  public TcpSocket onConnect(Runnable listener) {
    onConnect = admit("onConnect", listener);
    return this;
  }

  /**
   * Sets the listener for incoming bytes. The buffers are not reused, so the listener may keep
   * them.
   */
  public TcpSocket onData(Consumer<ByteBuffer> listener) {
    onData = admit("onData", listener);
    startReading();
    return this;
  }

  private void startReading() {
    if (unread != null) {
      loop.startIo(this::deliverUnread).run();
    }
    updateWatch();
  }

  private void deliverUnread() {
    ByteBuffer data = unread;
    if (data != null && onData != null && !paused && !closed) {
      unread = null;
      updateWatch();
      onData.accept(data);
    }
  }

  /**
   * Sets the listener that runs when the peer has finished sending. Without one, the socket then
   * ends its own side too.
   */
  public TcpSocket onEnd(Runnable listener) {
    onEnd = admit("onEnd", listener);
    awaitsEnd = true;
    updateWatch();
    return this;
  }

  /**
   * Sets the listener that runs when everything has been sent, after {@link #write} returned false.
   */
  public TcpSocket onDrain(Runnable listener) {
    onDrain = admit("onDrain", listener);
    return this;
  }

  /**
   * Sets the listener for the error that closes the socket. Without one, the loop's error handler
   * gets the error.
   */
  public TcpSocket onError(Consumer<IOException> listener) {
    onError = admit("onError", listener);
    return this;
  }

  /** Sets the listener that runs last, in the close phase, whatever closed the socket. */
  public TcpSocket onClose(Runnable listener) {
    onClose = admit("onClose", listener);
    awaitsEnd = true;
    updateWatch();
    return this;
  }

  /**
   * Queues all the buffer's remaining bytes for sending. If the socket can no longer send, the
   * {@link #onError} listener gets an error, even if the socket has already closed. No error is
   * reported if the socket has reported one before.
   *
   * @return false if the caller should hold further writes until {@link #onDrain}
   * @throws IllegalStateException after {@link #end}
   */
  public boolean write(ByteBuffer data) {
    admit("write", data);
    if (endWasCalled) {
      throw new IllegalStateException("write was called after end");
    }
    // Report this as an error event and do not throw, because the peer can cause it at any time.
    if (link == null || failed || outputEnded) {
      if (!failed && data.hasRemaining()) {
        failWrite(
            new IOException(
                data.remaining()
                    + " bytes were not sent: "
                    + (inputEnded
                        ? "the peer has ended the connection; to answer after that, set onEnd"
                        : "the socket is closed")));
      }
      data.position(data.limit());
      return false;
    }
    expectReply();
    try {
      if (connecting) {
        outbox.add(data);
      } else {
        outbox.send(data, link.channel);
      }
    } catch (IOException error) {
      failWrite(error);
      data.position(data.limit());
      return false;
    }
    if (outbox.isEmpty()) {
      return true;
    }
    updateWatch();
    owesDrain |= outbox.bytes() >= HIGH_WATER_BYTES;
    return !owesDrain;
  }

  /** How many written bytes the operating system has not accepted yet. */
  public long unsentBytes() {
    loop.checkThread("unsentBytes");
    return outbox.bytes();
  }

  /** Stops reading. Once the system's buffers are full, the peer's writes have to wait. */
  public void pause() {
    loop.checkThread("pause");
    paused = true;
    updateWatch();
  }

  /** Undoes {@link #pause}. */
  public void resume() {
    loop.checkThread("resume");
    paused = false;
    startReading();
  }

  /** Sets whether the socket keeps the loop alive while it connects, reads or writes. */
  public void setRef(boolean keepsLoopAlive) {
    loop.checkThread("setRef");
    ref = keepsLoopAlive;
    updateWatch();
  }

  /**
   * Sends the remaining bytes and then ends this side of the connection. The socket closes once the
   * peer has ended its side too.
   */
  public void end() {
    loop.checkThread("end");
    endWasCalled = true;
    endOutput();
  }

  private void endOutput() {
    ending = true;
    updateWatch();
  }

  /** Closes the socket now, and discards any bytes that have not been sent. */
  public void close() {
    loop.checkThread("close");
    if (closed) {
      return;
    }
    closed = true;
    outbox.clear();
    if (link == null) {
      loop.queueClose(() -> onClose.run());
    } else {
      link.watch.close(() -> onClose.run());
      link = null;
    }
  }

  /** Closes the socket now with a TCP reset, which the peer sees as an error. */
  public void reset() {
    loop.checkThread("reset");
    try {
      if (link != null && !failed) {
        link.channel.setOption(StandardSocketOptions.SO_LINGER, 0);
      }
      close();
    } catch (IOException error) {
      failInPendingPhase(error);
    }
  }

  private void readable() {
    Link open = requireNonNull(link);
    ByteBuffer buffer = open.watch.scratch();
    int count;
    try {
      count = open.channel.read(buffer);
    } catch (IOException error) {
      fail(error);
      return;
    }
    if (count < 0) {
      inputEnded = true;
      updateWatch();
      onEnd.run();
    } else if (count > 0) {
      ByteBuffer data = ByteBuffer.allocate(count).put(buffer.flip()).flip();
      if (onData != null) {
        onData.accept(data);
      } else if (!ending) {
        unread = data;
        updateWatch();
      }
    }
  }

  private void writable() {
    SocketChannel channel = requireNonNull(link).channel;
    boolean wasConnecting = connecting;
    try {
      if (connecting) {
        connecting = !channel.finishConnect();
      } else {
        outbox.flush(channel);
        if (ending && outbox.isEmpty()) {
          channel.shutdownOutput();
          outputEnded = true;
        }
      }
    } catch (IOException error) {
      fail(error);
      return;
    }
    updateWatch();
    if (wasConnecting && !connecting) {
      onConnect.run();
    } else if (owesDrain && outbox.isEmpty() && !ending) {
      owesDrain = false;
      onDrain.run();
    }
  }

  private void updateWatch() {
    if (inputEnded && outputEnded) {
      close();
    } else if (link != null) {
      // Keep reading even with no data listener, or we would not notice when the peer closes the
      // connection.
      boolean reads =
          (unread == null || (ending && onData == null)) && !connecting && !paused && !inputEnded;
      boolean writes = connecting || !outbox.isEmpty() || (ending && !outputEnded);
      link.watch.await(reads && !failed, writes && !failed);
      link.watch.setRef(ref && (writes || ending || awaitsEnd || onData != null));
    }
  }

  /**
   * Reports a failed connect or reset in the pending phase. If the socket is closed before then,
   * the error is dropped.
   */
  private void failInPendingPhase(IOException error) {
    failed = true;
    updateWatch();
    loop.queuePending(
        () -> {
          if (!closed) {
            fail(error);
          }
        });
  }

  /** Reports bytes that could not be sent, even if the socket has been closed in the meantime. */
  private void failWrite(IOException error) {
    failed = true;
    updateWatch();
    loop.queuePending(() -> fail(error));
  }

  private void fail(IOException error) {
    failed = true;
    close();
    onError.accept(error);
  }

  private <T> T admit(String method, T argument) {
    loop.checkThread(method);
    return requireNonNull(argument, method);
  }
}
