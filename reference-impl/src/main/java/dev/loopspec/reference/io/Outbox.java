package dev.loopspec.reference.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Deque;

/** The bytes that were written to a socket and that the operating system has not accepted yet. */
final class Outbox {
  private static final int SMALLEST_CHUNK = 4 * 1024;

  /**
   * Writes are limited to this size, because the JDK copies the whole of a heap buffer for each
   * write, even if the system accepts only a little of it.
   */
  private static final int LARGEST_WRITE = 64 * 1024;

  private final Deque<ByteBuffer> chunks = new ArrayDeque<>(1);
  private long bytes;

  long bytes() {
    return bytes;
  }

  boolean isEmpty() {
    return bytes == 0;
  }

  /**
   * Sends as much as the system accepts now, and keeps a copy of the rest. If older bytes are still
   * waiting, it sends nothing.
   */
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
