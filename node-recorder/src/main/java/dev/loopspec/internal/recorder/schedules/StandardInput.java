package dev.loopspec.internal.recorder.schedules;

import dev.loopspec.internal.harness.Patience;
import dev.loopspec.internal.harness.Watchdog;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The standard input of a script. It is stored, so that every run gets the whole input. We read it
 * only when the script first asks for it, because a command's standard input is often left open
 * with no data, and reading it would then block.
 */
public final class StandardInput {
  private static final int LARGEST = 16 << 20;

  private final InputStream source;
  private final Duration patience;
  private byte @Nullable [] content;
  private boolean isWhole = true;

  /** Input from a stream. We wait at most the given time for the stream to end. */
  public StandardInput(InputStream source, Duration patience) {
    this.source = source;
    this.patience = patience;
  }

  static StandardInput empty() {
    return new StandardInput(InputStream.nullInputStream(), Patience.START);
  }

  /** All of the input, or as much as has come in time. */
  byte[] content() {
    if (content == null) {
      ByteArrayOutputStream read = new ByteArrayOutputStream();
      Thread reader = new Thread(() -> copyTo(read), "loopspec-input");
      reader.setDaemon(true);
      reader.start();
      Watchdog.Watched ends =
          time -> {
            reader.join(time.toMillis());
            return !reader.isAlive();
          };
      isWhole = Watchdog.watch(ends, Patience.upTo(patience)) == Watchdog.Result.ENDED;
      content = read.toByteArray();
    }
    if (content.length > LARGEST) {
      throw new IllegalArgumentException(
          "standard input is larger than the limit of " + (LARGEST >> 20) + " MB");
    }
    return content;
  }

  private void copyTo(ByteArrayOutputStream read) {
    byte[] chunk = new byte[8192];
    try {
      for (int size = 0; size >= 0 && read.size() <= LARGEST; size = source.read(chunk)) {
        read.write(chunk, 0, size);
      }
    } catch (IOException closed) {
      // Treat a closed standard input as empty, as Node does.
    }
  }

  /**
   * If the input did not end in time, returns that as a reason why outputs may have been missed.
   * The runs may have got only part of the input.
   */
  Optional<Gap> gap() {
    return isWhole
        ? Optional.empty()
        : Optional.of(
            new Gap(
                "reads standard input, which had not ended after "
                    + patience.toSeconds()
                    + " s; give the input through a pipe or a file"));
  }
}
