package dev.loopspec.internal.recorder.schedules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loopspec.internal.fixtures.BadInputException;
import dev.loopspec.internal.harness.runtime.RuntimeLauncher;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CancellationException;

/**
 * A running copy of {@code keeper.cjs}. It starts each run of a script, and afterwards ends the
 * run's processes and restores the files that it changed. It does that even if this JVM is killed.
 */
final class Keeper implements AutoCloseable {
  static final int MOST_OUTPUT = 16 << 20;

  private static final ObjectMapper MAPPER = new ObjectMapper();

  /** How a script is run. */
  enum Mode {
    CONTROLLED,
    /** The script's clock and I/O are not controlled, but its changes to files are undone. */
    PLAIN,
    /** The script runs just as the user would run it, and its changes to files stay. */
    UNGUARDED
  }

  /** Why a run is over. */
  enum Stop {
    EXITED,
    TIMED_OUT,
    FLOODED
  }

  /**
   * The output and status of a run.
   *
   * @param out standard output. Unless the mode was {@code CONTROLLED}, it includes standard error.
   * @param report the report that control.cjs wrote; a missing node if the run wrote none
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Result(Stop stop, int status, byte[] out, byte[] err, JsonNode report) {}

  private final Script script;
  private final Process process;
  private final BufferedReader answers;
  private final Path errors;

  Keeper(RuntimeLauncher launcher, List<String> command, Script script) {
    this.script = script;
    this.errors = launcher.newFile();
    List<String> words = new ArrayList<>(command);
    words.addAll(List.of(Preload.install(launcher).resolve("keeper.cjs").toString(), "start"));
    words.addAll(script.words());
    this.process =
        launcher.startSelfCleaning(new ProcessBuilder(words).redirectError(errors.toFile()));
    this.answers = process.inputReader(StandardCharsets.UTF_8);
  }

  /**
   * Runs the script once.
   *
   * @param orders the instructions for a controlled run, as JSON; see {@code Orders} in {@code
   *     control.cjs}
   * @throws UnsafeChangeException if the run was stopped before a change that could not be undone
   * @throws BadInputException if a file could not be restored
   */
  Result run(Mode mode, String orders, Duration limit) {
    try {
      send(
          MAPPER
              .createObjectNode()
              .put("mode", mode.name().toLowerCase(Locale.ROOT))
              .put("orders", orders)
              .put("limitMs", limit.toMillis())
              .put("mostBytes", MOST_OUTPUT)
              .toString());
      JsonNode answer = nextAnswer();
      String files = answer.path("files").asText();
      Result result =
          new Result(
              Stop.valueOf(answer.path("ending").asText()),
              answer.path("status").asInt(),
              take(files + ".out", MOST_OUTPUT),
              take(files + ".err", MOST_OUTPUT),
              parse(take(files, Integer.MAX_VALUE)));
      if (!answer.path("notRestored").asText().isEmpty()) {
        throw new BadInputException(script.file(), answer.path("notRestored").asText());
      }
      if (!answer.path("refused").asText().isEmpty()) {
        throw new UnsafeChangeException(answer.path("refused").asText());
      }
      return result;
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  private void send(String line) throws IOException {
    process.getOutputStream().write((line + "\n").getBytes(StandardCharsets.UTF_8));
    process.getOutputStream().flush();
  }

  /**
   * Reads the keeper's next answer. Other lines are skipped, because the user's Node command may
   * preload a module that prints lines of its own.
   */
  private JsonNode nextAnswer() throws IOException {
    for (String line = answers.readLine(); line != null; line = answers.readLine()) {
      if (line.startsWith("{\"files\":")) {
        return MAPPER.readTree(line);
      }
    }
    if (!Files.exists(errors)) {
      throw new CancellationException("stopped");
    }
    throw new IOException(
        "the process that runs the script has ended: " + Files.readString(errors));
  }

  private static byte[] take(String name, int most) throws IOException {
    Path file = Path.of(name);
    try (InputStream in = Files.newInputStream(file)) {
      return in.readNBytes(most);
    } catch (NoSuchFileException neverWritten) {
      return new byte[0];
    } finally {
      // The result is ignored. On Windows, deleting fails while a process that was just killed
      // still has the file open.
      file.toFile().delete();
    }
  }

  private static JsonNode parse(byte[] report) {
    try {
      return MAPPER.readTree(report);
    } catch (IOException cutShort) {
      return MAPPER.missingNode();
    }
  }

  @Override
  public void close() {
    try {
      send("end");
    } catch (IOException dead) {
      // The keeper has already cleaned up and ended.
    }
    RuntimeLauncher.dismiss(process);
  }
}
