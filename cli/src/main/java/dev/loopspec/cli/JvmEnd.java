package dev.loopspec.cli;

import dev.loopspec.cli.terminal.Exit;
import dev.loopspec.internal.conformance.text.Escape;
import dev.loopspec.internal.harness.Errors;
import dev.loopspec.spi.LoopClock;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;

/**
 * Ends the JVM with the right exit status, even if a faulty loop has left threads behind or has
 * filled the heap.
 */
final class JvmEnd implements Thread.UncaughtExceptionHandler {
  private static final Duration TIME_FOR_HOOKS = Duration.ofSeconds(2);

  private final FileOutputStream errors = new FileOutputStream(FileDescriptor.err);
  private final byte[] outOfMemory =
      (Errors.OUT_OF_MEMORY + System.lineSeparator()).getBytes(StandardCharsets.UTF_8);
  private final Runtime jvm = Runtime.getRuntime();

  /**
   * Loading a class takes memory. So the classes that are needed for exiting are loaded now, while
   * memory is still free.
   */
  JvmEnd() {
    var unused = Errors.isOutOfMemory(new OutOfMemoryError());
    write(0);
    Thread hook = new Thread(() -> {});
    jvm.addShutdownHook(hook);
    jvm.removeShutdownHook(hook);
  }

  @Override
  public synchronized void uncaughtException(Thread thread, Throwable error) {
    if (Errors.isOutOfMemory(error)) {
      write(outOfMemory.length);
      jvm.halt(Exit.UNDECIDED);
    }
    System.err.println(
        "loopspec: thread " + thread.getName() + " ended with " + Escape.text(error.toString()));
  }

  private void write(int bytes) {
    try {
      errors.write(outOfMemory, 0, bytes);
    } catch (IOException closed) {
      // The message could not be printed, but the exit status still reports the failure.
    }
  }

  /**
   * Ends the JVM even if the loop under test has a shutdown hook that hangs, or has already called
   * System.exit itself.
   */
  void exit(int status) {
    try {
      new Thread(() -> System.exit(status)).start();
      LoopClock.SYSTEM.block(TIME_FOR_HOOKS);
    } finally {
      jvm.halt(status);
    }
  }
}
