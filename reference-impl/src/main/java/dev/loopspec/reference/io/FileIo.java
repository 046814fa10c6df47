package dev.loopspec.reference.io;

import static java.util.Objects.requireNonNull;

import dev.loopspec.api.PublicApi;
import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.reference.Result;
import dev.loopspec.reference.promise.Promise;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.function.Consumer;

/**
 * Reads and writes whole files. Each read or write is a single blocking call on the loop's worker
 * pool.
 */
@PublicApi
public final class FileIo {
  private FileIo() {}

  /** Node's {@code fs.readFile}: the callback runs in the poll phase. */
  public static void read(ReferenceLoop loop, Path file, Consumer<Result<byte[]>> callback) {
    loop.runBlocking(reading(file), callback);
  }

  /** Node's {@code fs.promises.readFile}. */
  public static Promise<byte[]> read(ReferenceLoop loop, Path file) {
    return Promise.ofBlocking(loop, reading(file));
  }

  /** Node's {@code fs.writeFile}, with the options of {@link Files#write}. */
  public static void write(
      ReferenceLoop loop,
      Path file,
      byte[] bytes,
      Consumer<Result<Path>> callback,
      OpenOption... options) {
    loop.runBlocking(writing(file, bytes, options), callback);
  }

  /** Node's {@code fs.promises.writeFile}, with the options of {@link Files#write}. */
  public static Promise<Path> write(
      ReferenceLoop loop, Path file, byte[] bytes, OpenOption... options) {
    return Promise.ofBlocking(loop, writing(file, bytes, options));
  }

  private static Callable<byte[]> reading(Path file) {
    requireNonNull(file, "file");
    return () -> Files.readAllBytes(file);
  }

  private static Callable<Path> writing(Path file, byte[] bytes, OpenOption[] options) {
    requireNonNull(file, "file");
    requireNonNull(bytes, "bytes");
    return () -> Files.write(file, bytes, options);
  }
}
