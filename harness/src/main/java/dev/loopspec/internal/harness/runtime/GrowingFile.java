package dev.loopspec.internal.harness.runtime;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;

/** Reads the lines of a file while another process is appending to it. */
final class GrowingFile implements AutoCloseable {
  private final FileChannel file;
  private long position;

  /** Opens the file and empties it. */
  GrowingFile(Path path) {
    try {
      file =
          FileChannel.open(
              path,
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.TRUNCATE_EXISTING);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  /** Passes each complete line that has been added since the last call to {@code onLine}. */
  void readNewLines(Consumer<String> onLine) {
    try {
      ByteBuffer added = ByteBuffer.allocate(Math.toIntExact(file.size() - position));
      file.read(added, position);
      int length = added.position();
      while (length > 0 && added.get(length - 1) != '\n') {
        length--;
      }
      position += length;
      new String(added.array(), 0, length, StandardCharsets.UTF_8).lines().forEach(onLine);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }
}
