package dev.loopspec.internal.recorder.schedules;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.harness.runtime.RuntimeLauncher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Installs loopspec's own scripts, most of which are preloaded into Node before the user's code.
 */
public final class Preload {
  private static final List<String> SCRIPTS =
      Stream.of(
              "control control-buffers control-clock control-contexts control-dates",
              "control-file-jobs control-file-order control-file-requests control-files",
              "control-http control-outside control-pool control-random control-reads",
              "control-replay control-schedule control-sockets control-timers control-turn",
              "control-unknown control-varying file-footprints file-jobs file-operations",
              "delay delay-origins delay-places delay-plan delay-processes delay-requests",
              "delay-runners delay-sockets delay-stalls delay-tests delay-timeouts",
              "guard guard-commands intercept internals journal keeper known lift lift-crash",
              "lift-io lift-model lift-report lift-timers output pool-callbacks stacks story")
          .flatMap(names -> Arrays.stream(names.split(" ", -1)))
          .map(name -> name + ".cjs")
          .toList();

  private Preload() {}

  /** Copies the scripts to the launcher's temporary folder, and returns that folder. */
  public static Path install(RuntimeLauncher launcher) {
    return requireNonNull(Path.of(launcher.install(Preload.class, SCRIPTS)).getParent());
  }

  static void write(Path file, byte[] content) {
    try {
      Files.write(file, content);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }
}
