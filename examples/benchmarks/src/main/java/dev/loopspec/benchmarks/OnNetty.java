package dev.loopspec.benchmarks;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/**
 * Runs the benchmark's workloads on a single Netty NIO event loop.
 *
 * <p>Netty's futures are ignored here. If an operation fails, the round never ends, and the
 * benchmark reports that it hung.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class OnNetty implements JavaLoop<Future<?>> {
  private final EventLoopGroup group =
      new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
  private final EventLoop loop = group.next();

  @Override
  public void run(Runnable main) {
    loop.execute(main);
    group.terminationFuture().syncUninterruptibly();
  }

  @Override
  public void stop() {
    group.shutdownGracefully(0, 0, TimeUnit.SECONDS);
  }

  /**
   * Uses {@code schedule}, because a task given to {@code execute} would run in the loop's current
   * iteration.
   */
  @Override
  public void nextTurn(Runnable callback) {
    loop.schedule(callback, 0, TimeUnit.NANOSECONDS);
  }

  @Override
  public void immediate(Runnable callback) {
    loop.execute(callback);
  }

  @Override
  public void tick(Runnable callback) {
    loop.execute(callback);
  }

  @Override
  public void microtask(Runnable callback) {
    loop.execute(callback);
  }

  @Override
  public Future<?> arm(Runnable callback, int millis) {
    return loop.schedule(callback, millis, TimeUnit.MILLISECONDS);
  }

  @Override
  public void cancel(Future<?> timer) {
    timer.cancel(false);
  }

  @Override
  public Runnable expect(int count, Runnable callback) {
    return () -> {
      for (int n = 0; n < count; n++) {
        loop.execute(callback);
      }
    };
  }

  @Override
  public void serveEcho(InetSocketAddress address, Consumer<InetSocketAddress> listening) {
    ChannelFuture bound =
        new ServerBootstrap()
            .group(group)
            .channel(NioServerSocketChannel.class)
            .childHandler(new Echo())
            .bind(address);
    bound.addListener(done -> listening.accept((InetSocketAddress) bound.channel().localAddress()));
  }

  @Override
  public void converse(InetSocketAddress server, IntPredicate sendsAgain) {
    new Bootstrap()
        .group(group)
        .channel(NioSocketChannel.class)
        .handler(new Client(sendsAgain))
        .connect(server);
  }

  @ChannelHandler.Sharable
  private static final class Echo extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext context, Object data) {
      context.writeAndFlush(data, context.voidPromise());
    }
  }

  private static final class Client extends ChannelInboundHandlerAdapter {
    private final ByteBuf message =
        Unpooled.unreleasableBuffer(
            Unpooled.wrappedBuffer(ByteBuffer.allocateDirect(MESSAGE_BYTES)));
    private final IntPredicate sendsAgain;

    Client(IntPredicate sendsAgain) {
      this.sendsAgain = sendsAgain;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
      send(context);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object data) {
      ByteBuf bytes = (ByteBuf) data;
      int count = bytes.readableBytes();
      bytes.release();
      if (sendsAgain.test(count)) {
        send(context);
      }
    }

    private void send(ChannelHandlerContext context) {
      context.writeAndFlush(message.duplicate(), context.voidPromise());
    }
  }
}
