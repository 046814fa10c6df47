package dev.loopspec.benchmarks;

import io.activej.bytebuf.ByteBuf;
import io.activej.eventloop.Eventloop;
import io.activej.net.socket.tcp.TcpSocket;
import io.activej.reactor.net.ServerSocketSettings;
import io.activej.reactor.net.SocketSettings;
import io.activej.reactor.schedule.ScheduledRunnable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/**
 * Runs the workloads on ActiveJ's loop, which ends once everything that was opened has been closed.
 */
final class OnActiveJ implements JavaLoop<ScheduledRunnable> {
  private static final SocketSettings NO_DELAY =
      SocketSettings.builder().withTcpNoDelay(true).build();

  private final Eventloop loop = Eventloop.builder().withCurrentThread().build();
  private final List<Runnable> closers = new ArrayList<>();

  @Override
  public void run(Runnable main) {
    loop.post(main);
    loop.run();
  }

  @Override
  public void stop() {
    closers.forEach(loop::post);
  }

  @Override
  public void nextTurn(Runnable callback) {
    loop.postNext(callback);
  }

  @Override
  public void immediate(Runnable callback) {
    loop.postNext(callback);
  }

  @Override
  public void tick(Runnable callback) {
    loop.post(callback);
  }

  @Override
  public void microtask(Runnable callback) {
    loop.postLast(callback);
  }

  @Override
  public ScheduledRunnable arm(Runnable callback, int millis) {
    return loop.delay(millis, callback);
  }

  @Override
  public void cancel(ScheduledRunnable timer) {
    timer.cancel();
  }

  @Override
  public Runnable expect(int count, Runnable callback) {
    loop.startExternalTask();
    closers.add(loop::completeExternalTask);
    return () -> {
      for (int n = 0; n < count; n++) {
        loop.execute(callback);
      }
    };
  }

  @Override
  public void serveEcho(InetSocketAddress address, Consumer<InetSocketAddress> listening) {
    try {
      ServerSocketChannel server =
          loop.listen(address, ServerSocketSettings.defaultInstance(), this::accept);
      closers.add(() -> loop.closeChannel(server, server.keyFor(loop.ensureSelector())));
      listening.accept((InetSocketAddress) server.getLocalAddress());
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  private void accept(SocketChannel channel) {
    try {
      TcpSocket socket = TcpSocket.wrapChannel(loop, channel, NO_DELAY);
      closers.add(socket::close);
      readEach(socket, socket::write);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  @Override
  public void converse(InetSocketAddress server, IntPredicate sendsAgain) {
    byte[] message = new byte[MESSAGE_BYTES];
    TcpSocket.connect(loop, server, 0, NO_DELAY)
        .whenResult(
            socket -> {
              closers.add(socket::close);
              socket.write(ByteBuf.wrapForReading(message));
              readEach(
                  socket,
                  data -> {
                    int count = data.readRemaining();
                    data.recycle();
                    if (sendsAgain.test(count)) {
                      socket.write(ByteBuf.wrapForReading(message));
                    }
                  });
            });
  }

  private static void readEach(TcpSocket socket, Consumer<ByteBuf> onData) {
    socket
        .read()
        .subscribe(
            (data, error) -> {
              if (data != null) {
                onData.accept(data);
                readEach(socket, onData);
              }
            });
  }
}
