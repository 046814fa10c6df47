package dev.loopspec.programs;

import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.reference.io.TcpServer;
import dev.loopspec.reference.io.TcpSocket;
import dev.loopspec.reference.promise.Promise;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Just enough HTTP for the example: one GET per connection, answered in plain text. */
final class Http {
  private static final int LONGEST_HEAD = 8192;
  private static final Pattern GET = Pattern.compile("GET /(\\S*) HTTP/1\\.[01]\r\n");

  record Response(String status, String text) {
    static Response ok(String text) {
      return new Response("200 OK", text);
    }
  }

  private final TcpSocket socket;
  private final Function<String, Promise<Response>> handler;
  private final StringBuilder head = new StringBuilder();
  private boolean answering;

  private Http(TcpSocket socket, Function<String, Promise<Response>> handler) {
    this.socket = socket;
    this.handler = handler;
  }

  /** Listens on a free loopback port; the handler gets each path without its first slash. */
  static TcpServer serve(ReferenceLoop loop, Function<String, Promise<Response>> handler) {
    return TcpServer.listen(
        loop,
        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
        socket -> new Http(socket, handler).start());
  }

  static URI uriOf(TcpServer server) {
    InetSocketAddress address = server.address();
    try {
      return new URI(
          "http", null, address.getAddress().getHostAddress(), address.getPort(), "/", null, null);
    } catch (URISyntaxException error) {
      throw new IllegalStateException(error);
    }
  }

  private void start() {
    socket
        .onData(this::read)
        .onEnd(this::peerEnded)
        .onError(error -> System.err.println("a client was lost: " + error));
  }

  private void peerEnded() {
    if (!answering) {
      socket.end();
    }
  }

  private void read(ByteBuffer data) {
    if (answering) {
      return;
    }
    head.append(StandardCharsets.ISO_8859_1.decode(data));
    answering = head.indexOf("\r\n\r\n") >= 0 || head.length() > LONGEST_HEAD;
    if (!answering) {
      return;
    }
    Matcher request = GET.matcher(head);
    if (head.length() > LONGEST_HEAD || !request.lookingAt()) {
      send(new Response("400 Bad Request", "only short GET requests are served"));
    } else {
      handler
          .apply(request.group(1))
          .catching(error -> new Response("500 Internal Server Error", error.toString()))
          .thenAccept(this::send);
    }
  }

  private void send(Response response) {
    byte[] body = response.text.getBytes(StandardCharsets.UTF_8);
    String lines =
        "HTTP/1.1 "
            + response.status
            + "\r\nContent-Type: text/plain; charset=utf-8\r\nConnection: close\r\nContent-Length: "
            + body.length
            + "\r\n\r\n";
    socket.write(StandardCharsets.US_ASCII.encode(lines));
    socket.write(ByteBuffer.wrap(body));
    socket.end();
  }
}
