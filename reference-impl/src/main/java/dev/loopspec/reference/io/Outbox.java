package dev.loopspec.reference.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Deque;

/** The bytes that a socket has taken and the system has not, in order. */
final class Outbox {
  private static final int SMALLEST_CHUNK = 4 * 1024;

  /** The JDK copies a heap buffer whole for each write, however little the system then takes. */
  private static final int LARGEST_WRITE = 64 * 1024;

  private final Deque<ByteBuffer> chunks = new ArrayDeque<>(1);
  private long bytes;

  long bytes() {
    return bytes;
  }

  boolean isEmpty() {
    return bytes == 0;
  }

  /** Gives the system what it takes now, unless older bytes wait, and keeps a copy of the rest. */
  void send(ByteBuffer data, SocketChannel channel) throws IOException {
    if (isEmpty() && data.remaining() <= LARGEST_WRITE) {
      channel.write(data);
    }
    add(data);
  }

  void add(ByteBuffer data) {
    while (data.hasRemaining()) {
      ByteBuffer last = chunks.peekLast();
      if (last == null || last.limit() == last.capacity()) {
        int size = Math.max(SMALLEST_CHUNK, Math.min(data.remaining(), LARGEST_WRITE));
        last = ByteBuffer.allocate(size).limit(0);
        chunks.add(last);
      }
      int end = last.limit();
      int count = Math.min(data.remaining(), last.capacity() - end);
      last.limit(end + count).put(end, data, data.position(), count);
      data.position(data.position() + count);
      bytes += count;
    }
  }

  void flush(SocketChannel channel) throws IOException {
    for (ByteBuffer chunk = chunks.peek(); chunk != null; chunk = chunks.peek()) {
      bytes -= channel.write(chunk);
      if (chunk.hasRemaining()) {
        return;
      }
      chunks.remove();
    }
  }

  void clear() {
    chunks.clear();
    bytes = 0;
  }
}
