package dev.loopspec.reference.io;

import static java.util.Objects.requireNonNull;

import dev.loopspec.api.PublicApi;
import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.reference.Watch;
import dev.loopspec.spi.Handle;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A listening TCP socket, like Node's {@code net.Server}. */
@PublicApi
public final class TcpServer {
  private static final int BACKLOG = 4096;

  /**
   * How long to stop accepting after an error. If file descriptors have run out, the waiting
   * connection cannot be accepted and stays ready. Without a break, the loop would retry it in a
   * busy loop.
   */
  private static final Duration REST_AFTER_ERROR = Duration.ofMillis(100);

  private final ReferenceLoop loop;
  private final ServerSocketChannel channel;
  private final InetSocketAddress address;
  private final Consumer<TcpSocket> onConnection;
  private final Watch watch;
  private Runnable onClose = () -> {};
  private Consumer<IOException> onError;
  private boolean ref = true;
  private @Nullable Handle rest;

  private TcpServer(ReferenceLoop loop, InetSocketAddress wanted, Consumer<TcpSocket> onConnection)
      throws IOException {
    this.loop = loop;
    this.onError = error -> Unheard.report(loop, "a server", error);
    this.onConnection = requireNonNull(onConnection, "onConnection");
    if (wanted.isUnresolved()) {
      throw new UnknownHostException(wanted.getHostString() + " is not resolved");
    }
    this.channel = ServerSocketChannel.open();
    try {
      this.address = (InetSocketAddress) channel.bind(wanted, BACKLOG).getLocalAddress();
      this.watch = loop.watch(channel, this::accept, () -> {});
    } catch (IOException | RuntimeException error) {
      channel.close();
      throw error;
    }
    watch.await(true, false);
  }

  /**
   * Listens, and gives each new connection to the listener in the poll phase.
   *
   * @throws UncheckedIOException if the address cannot be bound
   */
  public static TcpServer listen(
      ReferenceLoop loop, InetSocketAddress address, Consumer<TcpSocket> onConnection) {
    loop.checkThread("listen");
    try {
      return new TcpServer(loop, address, onConnection);
    } catch (IOException error) {
      throw new UncheckedIOException(
          "cannot listen on " + address + ": " + error.getMessage(), error);
    }
  }

  /**
   * The address that the server listens on. If port 0 was requested, it has the port that the
   * system chose.
   */
  public InetSocketAddress address() {
    return address;
  }

  /**
   * Sets the listener for a failure to accept a connection. Without one, the loop's error handler
   * gets the error. The server keeps listening either way.
   */
  public TcpServer onError(Consumer<IOException> listener) {
    loop.checkThread("onError");
    onError = requireNonNull(listener, "onError");
    return this;
  }

  /** Sets the listener that runs in the close phase after {@link #close}. */
  public TcpServer onClose(Runnable listener) {
    loop.checkThread("onClose");
    onClose = requireNonNull(listener, "onClose");
    return this;
  }

  /** Sets whether listening keeps the loop alive. By default it does. */
  public void setRef(boolean keepsLoopAlive) {
    watch.setRef(keepsLoopAlive);
    ref = keepsLoopAlive;
    if (rest != null && ref) {
      rest.ref();
    } else if (rest != null) {
      rest.unref();
    }
  }

  /** Stops listening. Existing connections stay open. */
  public void close() {
    loop.checkThread("close");
    if (rest != null) {
      rest.cancel();
    }
    if (channel.isOpen()) {
      watch.close(() -> onClose.run());
    }
  }

  private void accept() {
    TcpSocket socket;
    try {
      SocketChannel accepted = channel.accept();
      if (accepted == null) {
        return;
      }
      socket = TcpSocket.accepted(loop, accepted);
    } catch (IOException error) {
      watch.await(false, false);
      rest = loop.setTimeout(() -> watch.await(true, false), REST_AFTER_ERROR);
      setRef(ref);
      onError.accept(error);
      return;
    }
    onConnection.accept(socket);
  }
}
