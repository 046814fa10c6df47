package dev.loopspec.reference;

import static java.util.Objects.requireNonNull;

import dev.loopspec.api.PublicApi;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.function.Consumer;

/**
 * A channel that is registered with the loop's selector. It keeps the loop alive while it is
 * waiting for input or output.
 */
@PublicApi
public final class Watch {
  private static final int INPUT = SelectionKey.OP_READ | SelectionKey.OP_ACCEPT;
  private static final int OUTPUT = SelectionKey.OP_WRITE | SelectionKey.OP_CONNECT;

  private final ReferenceLoop loop;
  private final Poller poller;
  private final SelectionKey key;
  private final Runnable readable;
  private final Runnable writable;
  private int awaited;
  private boolean ref = true;
  private boolean closed;

  Watch(ReferenceLoop loop, Poller poller, SelectionKey key, Runnable readable, Runnable writable) {
    this.loop = loop;
    this.poller = poller;
    this.key = key;
    this.readable = readable;
    this.writable = writable;
    key.attach(this);
  }

  /**
   * Sets whether to wait for input and for output. The matching callback runs in each poll phase in
   * which the channel is ready.
   */
  public void await(boolean input, boolean output) {
    loop.checkThread("await");
    // The JDK closes a channel whose connect has failed.
    int ops =
        key.isValid()
            ? ((input ? INPUT : 0) | (output ? outputOp() : 0)) & key.channel().validOps()
            : 0;
    update(ops, ref);
    if (key.isValid()) {
      key.interestOps(ops);
    }
  }

  private int outputOp() {
    return key.channel() instanceof SocketChannel socket && socket.isConnectionPending()
        ? SelectionKey.OP_CONNECT
        : SelectionKey.OP_WRITE;
  }

  /** Sets whether waiting keeps the loop alive. By default it does. */
  public void setRef(boolean keepsLoopAlive) {
    loop.checkThread("setRef");
    update(awaited, keepsLoopAlive);
  }

  /**
   * Tells the loop that the peer is about to reply. On a virtual clock, the loop then waits for the
   * reply before it advances the clock.
   */
  public void expectReply() {
    loop.checkThread("expectReply");
    if (!closed && loop.clock() instanceof VirtualClock) {
      poller.expectingReply.add(this);
    }
  }

  boolean holdsLoop() {
    return ref && awaited != 0;
  }

  /** An empty direct buffer to read into, which all the loop's watches share. */
  public ByteBuffer scratch() {
    loop.checkThread("scratch");
    return poller.scratch.clear();
  }

  /** Closes the channel, and runs the callback in the close phase once its descriptor is free. */
  public void close(Runnable callback) {
    loop.checkThread("close");
    requireNonNull(callback, "callback");
    if (!closed) {
      closed = true;
      poller.expectingReply.remove(this);
      update(0, ref);
      poller.unregister(key);
      // Free a listening socket's descriptor at once. While the descriptor is open, the socket
      // keeps its port and goes on accepting connections.
      if (!(key.channel() instanceof SocketChannel)) {
        poller.releaseDescriptors();
      }
    }
    loop.queueClose(
        () -> {
          poller.releaseDescriptors();
          callback.run();
        });
  }

  private void update(int ops, boolean keepsLoopAlive) {
    poller.refs -= ref && awaited != 0 ? 1 : 0;
    awaited = ops;
    ref = keepsLoopAlive;
    poller.refs += ref && awaited != 0 ? 1 : 0;
  }

  /**
   * Runs the callbacks for the ready operations. Before each callback it checks that the operation
   * is still wanted, because an earlier callback may have paused or closed the channel.
   */
  void deliver(int readyOps, Consumer<Runnable> run) {
    if (awaits(readyOps & INPUT)) {
      if (!poller.expectingReply.isEmpty()) {
        poller.expectingReply.remove(this);
      }
      run.accept(readable);
    }
    if (awaits(readyOps & OUTPUT)) {
      run.accept(writable);
    }
  }

  private boolean awaits(int ops) {
    return (awaited & ops) != 0 && key.isValid();
  }
}
