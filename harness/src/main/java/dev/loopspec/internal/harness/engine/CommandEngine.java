package dev.loopspec.internal.harness.engine;

import dev.loopspec.internal.harness.runtime.BadStatusException;
import dev.loopspec.internal.harness.runtime.Chatter;
import dev.loopspec.internal.harness.runtime.RuntimeLauncher;
import dev.loopspec.spi.JsEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** An engine that is started as {@code COMMAND FILE}, and prints to standard output. */
record CommandEngine(RuntimeLauncher launcher, List<String> command) implements JsEngine {

  @Override
  public void run(String source, Consumer<String> print)
      throws IOException, InterruptedException, BadStatusException {
    // Deno gives a script `require` only if its file has this extension.
    Path file = Files.writeString(Path.of(launcher.newFile() + ".cjs"), source);
    Process process =
        launcher.start(
            new ProcessBuilder(
                Stream.concat(command.stream(), Stream.of(file.toString())).toList()));
    try {
      process.getOutputStream().close();
      Chatter errors = new Chatter();
      CompletableFuture<Void> read =
          CompletableFuture.allOf(
              RuntimeLauncher.readLines(process.getInputStream(), print),
              RuntimeLauncher.readLines(process.getErrorStream(), errors::add));
      int status = process.waitFor();
      read.completeOnTimeout(null, 5, TimeUnit.SECONDS).join();
      if (status != 0) {
        throw new BadStatusException(status, errors.toString());
      }
    } finally {
      RuntimeLauncher.kill(process);
      Files.deleteIfExists(file);
    }
  }
}
