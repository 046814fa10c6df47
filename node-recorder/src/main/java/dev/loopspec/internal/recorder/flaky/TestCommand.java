package dev.loopspec.internal.recorder.flaky;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loopspec.internal.harness.UnusableSubjectException;
import dev.loopspec.internal.harness.runtime.RuntimeLauncher;
import dev.loopspec.internal.recorder.schedules.Preload;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The user's test command. It is run unchanged, except that a preload script is added to {@code
 * NODE_OPTIONS}.
 */
public final class TestCommand {
  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final Duration LOOK_EVERY = Duration.ofMillis(200);
  private static final int OUTPUT_KEPT = 1 << 16;
  private static final long MOST_OUTPUT = 1L << 30;
  private static final int KILLED_BY_A_SIGNAL = 128;

  /**
   * The limits at which a run is killed.
   *
   * @param silence the run counts as hung if it logs nothing for this long
   * @param total the run counts as hung if it takes longer than this
   * @param isOutOfTime returns true if the search has no time left for the run. Its argument is
   *     whether any test has ended yet.
   */
  record Limits(Duration silence, Duration total, Predicate<Boolean> isOutOfTime) {}

  private final RuntimeLauncher launcher;
  private final List<String> words;
  private final Path preload;
  private final Set<String> knownFiles = new TreeSet<>();
  private volatile boolean isCancelled;

  /** Prepares to run a program with its arguments, in the working folder. */
  public TestCommand(RuntimeLauncher launcher, List<String> words) {
    this.launcher = launcher;
    this.words = words;
    this.preload = Preload.install(launcher).resolve("delay.cjs");
  }

  /** Makes the present run, and any later one, throw a {@link CancellationException}. */
  public void cancel() {
    isCancelled = true;
  }

  /** Runs the command with no input, and captures its output. */
  TestRun run(List<Delay> delays, Scope scope, Limits limits) {
    File output = launcher.newFile().toFile();
    ProcessBuilder builder = new ProcessBuilder().redirectErrorStream(true).redirectOutput(output);
    return run(builder, delays, scope, limits, output);
  }

  /** Runs the whole command on the user's terminal, with no time limit. */
  TestRun runInTheOpen(List<Delay> delays) {
    Duration forever = ChronoUnit.FOREVER.getDuration();
    return run(
        new ProcessBuilder().inheritIO(),
        delays,
        Scope.EVERYTHING,
        new Limits(forever, forever, any -> false),
        launcher.newFile().toFile());
  }

  private TestRun run(
      ProcessBuilder builder, List<Delay> delays, Scope scope, Limits limits, File output) {
    Path plan = launcher.newFile();
    Path log = launcher.newFile();
    try {
      Files.writeString(log, "");
      MAPPER.writeValue(plan.toFile(), planOf(delays, scope, log));
      Instant began = Instant.now();
      long start = System.nanoTime();
      Process process = start(builder, plan);
      TestRun run = new TestRun();
      TestRun.End end = await(process, limits, log.toFile(), output, run);
      Duration took = Duration.ofNanos(System.nanoTime() - start);
      eventsIn(new String(Files.readAllBytes(log), StandardCharsets.UTF_8)).forEach(run::read);
      run.durationsMs.keySet().forEach(test -> knownFiles.add(test.file()));
      run.ended(end, process.exitValue(), took, tailOf(output));
      endLeftovers(run, began);
      return run;
    } catch (IOException error) {
      throwIfCancelled();
      throw new UncheckedIOException(error);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted");
    } finally {
      Stream.of(plan.toFile(), log.toFile(), output).forEach(File::delete);
    }
  }

  private ObjectNode planOf(List<Delay> delays, Scope scope, Path log) throws IOException {
    ObjectNode plan =
        MAPPER
            .createObjectNode()
            .put("root", Path.of("").toRealPath().toString())
            .put("log", log.toString());
    ArrayNode skipped = plan.putArray("skippedFiles");
    if (!scope.equals(Scope.EVERYTHING)) {
      plan.set("only", MAPPER.valueToTree(scope.testsByFile()));
      knownFiles.stream()
          .filter(file -> !file.isEmpty() && !scope.testsByFile().containsKey(file))
          .forEach(skipped::add);
    }
    ObjectNode byPlace = plan.putObject("delays");
    delays.forEach(
        delay ->
            byPlace
                .putObject(String.valueOf(delay.place()))
                .put("ms", delay.ms())
                .put("until", delay.until()));
    return plan;
  }

  private Process start(ProcessBuilder builder, Path plan) throws IOException {
    Map<String, String> environment = builder.environment();
    environment.put("LOOPSPEC_PLAN", plan.toString());
    environment.merge(
        "NODE_OPTIONS",
        "--require " + MAPPER.writeValueAsString(preload.toString()),
        (users, ours) -> ours + " " + users);
    builder.command(
        Stream.concat(Stream.of(programOf(words.get(0))), words.stream().skip(1)).toList());
    Process process;
    try {
      process = launcher.startAsGiven(builder);
    } catch (IOException error) {
      throw new UnusableSubjectException(
          "cannot start '" + words.get(0) + "': there is no such program, or it cannot be run",
          error);
    }
    process.getOutputStream().close();
    return process;
  }

  /** On Windows, npm and npx are batch files, which Java finds only by their full names. */
  private static String programOf(String name) {
    return File.separatorChar == '\\' && name.matches("npm|npx|pnpm|yarn") ? name + ".cmd" : name;
  }

  /**
   * Waits for the command to end, or kills it. To detect a hang, we count how often we have checked
   * on the process, instead of reading the clock. If the whole machine freezes, the count stands
   * still, so the freeze is not taken for a hang.
   */
  private TestRun.End await(Process process, Limits limits, File log, File output, TestRun run)
      throws InterruptedException, IOException {
    boolean hasEndedATest = false;
    Duration total = Duration.ZERO;
    Duration silence = Duration.ZERO;
    long logged = 0;
    TestRun.End end = TestRun.End.EXITED;
    while (!process.waitFor(LOOK_EVERY.toMillis(), TimeUnit.MILLISECONDS)) {
      total = total.plus(LOOK_EVERY);
      long length = log.length();
      silence = length > logged ? Duration.ZERO : silence.plus(LOOK_EVERY);
      hasEndedATest =
          hasEndedATest
              || (length > logged && eventsIn(tailOf(log)).anyMatch(event -> event.has("end")));
      logged = length;
      run.longestSilence = Collections.max(List.of(run.longestSilence, silence));
      if (isCancelled || limits.isOutOfTime.test(hasEndedATest)) {
        end = TestRun.End.CUT_SHORT;
      } else if (silence.compareTo(limits.silence) > 0
          || total.compareTo(limits.total) > 0
          || output.length() > MOST_OUTPUT) {
        end = TestRun.End.HUNG;
      }
      if (end != TestRun.End.EXITED) {
        RuntimeLauncher.kill(process);
        process.waitFor();
      }
    }
    if (end == TestRun.End.EXITED && process.exitValue() > KILLED_BY_A_SIGNAL) {
      // The command was killed by a signal, which may have been Ctrl-C. The command can die before
      // this JVM has handled the same Ctrl-C, so wait a moment for cancel() to be called.
      Thread.sleep(LOOK_EVERY.toMillis());
    }
    throwIfCancelled();
    return end;
  }

  private void throwIfCancelled() {
    if (isCancelled) {
      throw new CancellationException("stopped");
    }
  }

  private static Stream<JsonNode> eventsIn(String log) {
    return log.lines()
        .mapMulti(
            (line, events) -> {
              try {
                events.accept(MAPPER.readTree(line));
              } catch (JsonProcessingException cutOff) {
                // The line is incomplete, for example because its process was killed.
              }
            });
  }

  private static String tailOf(File file) throws IOException {
    if (!file.exists()) {
      return "";
    }
    try (InputStream in = Files.newInputStream(file.toPath())) {
      in.skipNBytes(Math.max(0, file.length() - OUTPUT_KEPT));
      return new String(in.readNBytes(OUTPUT_KEPT), StandardCharsets.UTF_8);
    }
  }

  /**
   * Kills the processes that a run has left behind. A failed test may leave a server running, which
   * would block its port in the next run.
   */
  private static void endLeftovers(TestRun run, Instant began) {
    // A process id may have been reused, so only a process that started during the run is killed.
    // The margin is there because the system reports start times imprecisely.
    Stream.concat(run.pids.stream(), run.stoppedPids.stream())
        .flatMap(pid -> ProcessHandle.of(pid).stream())
        .filter(
            process ->
                process.info().startInstant().filter(began.minusSeconds(2)::isBefore).isPresent())
        .filter(
            process ->
                run.stoppedPids.contains(process.pid())
                    || process.info().command().orElse("").matches(".*node[^/\\\\]*"))
        .forEach(ProcessHandle::destroyForcibly);
  }
}
