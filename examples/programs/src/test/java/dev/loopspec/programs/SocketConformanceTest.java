package dev.loopspec.programs;

import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.reference.io.TcpServer;
import dev.loopspec.reference.io.TcpSocket;
import dev.loopspec.spi.EventLoop;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;

/** Each I/O listens, connects, and reads a byte over loopback. */
class SocketConformanceTest extends StrictConformance {
  @Override
  protected EventLoop newLoop() {
    return withBackgroundIo(SocketConformanceTest::fetchOneByte);
  }

  private static void fetchOneByte(ReferenceLoop loop, Runnable callback) {
    TcpServer server =
        TcpServer.listen(
            loop,
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            socket -> {
              socket.write(ByteBuffer.allocate(1));
              socket.close();
            });
    TcpSocket client = TcpSocket.connect(loop, server.address());
    client.onData(
        data -> {
          client.close();
          server.close();
          callback.run();
        });
  }
}
