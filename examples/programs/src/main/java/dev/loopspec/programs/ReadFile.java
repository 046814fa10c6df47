package dev.loopspec.programs;

import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.reference.io.FileIo;
import dev.loopspec.reference.promise.Promise;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;

/**
 * A classic quiz about Node's event loop: in which order do a timeout, an immediate, a promise and
 * a tick run, if a file read's callback schedules them?
 */
public final class ReadFile {
  private ReadFile() {}

  /** Runs the example. The only argument is the file to read. */
  public static void main(String[] arguments) {
    if (arguments.length != 1) {
      System.err.println("usage: ReadFile FILE");
      System.exit(2);
    }
    run(Path.of(arguments[0]), System.out);
  }

  static void run(Path file, PrintStream out) {
    ReferenceLoop loop = new ReferenceLoop();
    loop.run(
        () -> {
          FileIo.read(
              loop,
              file,
              bytes -> {
                out.println("read " + bytes.get().length + " bytes");
                loop.setTimeout(() -> out.println("timeout"), Duration.ZERO);
                loop.setImmediate(() -> out.println("immediate"));
                Promise.resolve(loop, "promise").thenAccept(out::println);
                loop.nextTick(() -> out.println("tick"));
              });
          out.println("main");
        });
  }
}
