package dev.loopspec.benchmarks;

import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.reference.io.TcpServer;
import dev.loopspec.reference.io.TcpSocket;
import dev.loopspec.spi.Handle;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/** Runs the benchmark's workloads on the reference loop. */
final class OnReference implements JavaLoop<Handle> {
  private final ReferenceLoop loop = new ReferenceLoop();

  @Override
  public void run(Runnable main) {
    loop.run(main);
  }

  @Override
  public void stop() {
    loop.close();
  }

  @Override
  public void nextTurn(Runnable callback) {
    loop.setImmediate(callback);
  }

  @Override
  public void immediate(Runnable callback) {
    loop.setImmediate(callback);
  }

  @Override
  public void tick(Runnable callback) {
    loop.nextTick(callback);
  }

  @Override
  public void microtask(Runnable callback) {
    loop.queueMicrotask(callback);
  }

  @Override
  public Handle arm(Runnable callback, int millis) {
    return loop.setTimeout(callback, Duration.ofMillis(millis));
  }

  @Override
  public void cancel(Handle timer) {
    timer.cancel();
  }

  @Override
  public Runnable expect(int count, Runnable callback) {
    List<Runnable> completers = new ArrayList<>(count);
    for (int n = 0; n < count; n++) {
      completers.add(loop.startIo(callback));
    }
    return () -> completers.forEach(Runnable::run);
  }

  @Override
  public void serveEcho(InetSocketAddress address, Consumer<InetSocketAddress> listening) {
    listening.accept(
        TcpServer.listen(loop, address, socket -> socket.onData(socket::write)).address());
  }

  @Override
  public void converse(InetSocketAddress server, IntPredicate sendsAgain) {
    ByteBuffer message = ByteBuffer.allocateDirect(MESSAGE_BYTES);
    TcpSocket socket = TcpSocket.connect(loop, server);
    socket.write(message);
    socket.onData(
        data -> {
          if (sendsAgain.test(data.remaining())) {
            socket.write(message.clear());
          }
        });
  }
}
