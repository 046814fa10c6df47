package dev.loopspec.programs;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.reference.io.FileIo;
import dev.loopspec.spi.EventLoop;
import java.nio.file.Path;

/** Each I/O reads a real file. */
class FileConformanceTest extends StrictConformance {
  @Override
  protected EventLoop newLoop() {
    return withBackgroundIo(
        (loop, callback) ->
            FileIo.read(
                loop,
                Path.of("shop-template.txt"),
                bytes -> {
                  assertTrue(bytes.get().length > 0);
                  callback.run();
                }));
  }
}
