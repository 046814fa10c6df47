package dev.loopspec.internal.recorder.schedules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loopspec.internal.fixtures.BadInputException;
import dev.loopspec.internal.fixtures.TextFiles;
import dev.loopspec.internal.harness.Patience;
import dev.loopspec.internal.harness.Watchdog;
import dev.loopspec.internal.harness.runtime.RuntimeLauncher;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs a user's script in real Node, plainly or under control. Only one copy runs at a time, so
 * that none can disturb another; the next are started ahead, and wait.
 */
public final class ScriptRunner implements AutoCloseable {
  private static final Duration LONGEST_RUN = Duration.ofSeconds(10);
  private static final int MOST_OUTPUT = 16 << 20;
  private static final int LARGEST_SCRIPT = 1 << 20;
  private static final int STARTED_AHEAD = 2;

  /** The script that is preloaded into Node, followed by those that it requires. */
  private static final List<String> PRELOAD =
      Stream.of(
              "control control-clock control-dates control-files control-outside control-pool",
              "control-schedule control-timers control-turn intercept output stacks",
              "lift lift-crash lift-io lift-model lift-report lift-timers")
          .flatMap(names -> Arrays.stream(names.split(" ", -1)))
          .map(name -> name + ".cjs")
          .toList();

  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final Pattern CANNOT_LOAD =
      Pattern.compile(
          "(?m)^(SyntaxError.*: .*|.*Error.*: (Cannot find (module|package)|Unknown file extension) .*)$");
  private static final Pattern PLACE = Pattern.compile("(?m)^\\S.*:(\\d+)$");

  private record Waiting(Process process, Path report) {}

  private final RuntimeLauncher launcher;
  private final List<String> command;
  private final Path script;
  private final Queue<Waiting> waiting = new ArrayDeque<>();

  /**
   * Prepares to run a script.
   *
   * @throws BadInputException if it cannot be read, or is too large
   */
  public ScriptRunner(RuntimeLauncher launcher, List<String> command, Path script) {
    if (script.toFile().length() > LARGEST_SCRIPT) {
      throw new BadInputException(script, "is larger than the limit of 1 MB for a script");
    }
    var unused = TextFiles.readScript(script);
    this.launcher = launcher;
    this.command = command;
    this.script = script;
  }

  private ProcessBuilder builder(boolean isControlled) {
    List<String> words = new ArrayList<>(command);
    if (isControlled) {
      words.addAll(
          List.of(
              "--expose-internals", "--require", launcher.install(ScriptRunner.class, PRELOAD)));
    }
    words.add(script.toAbsolutePath().toString());
    return new ProcessBuilder(words);
  }

  /**
   * Runs it under a schedule on the user's own terminal, for as long as it takes, and gives its
   * status.
   */
  public int replay(Schedule schedule) {
    ProcessBuilder builder = builder(true).inheritIO();
    builder.environment().put("LOOPSPEC_SCHEDULE", schedule.toString());
    return launcher.start(builder).onExit().join().exitValue();
  }

  /** What it prints when nothing watches it; empty if it does not end in time. */
  Optional<Printout> runPlain(Duration limit) {
    File output = launcher.newFile().toFile();
    Process process =
        launcher.start(
            builder(false)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(output)));
    boolean ended = ends(process, "", limit, () -> output.length() > MOST_OUTPUT);
    List<Printout.Line> lines =
        Printout.linesOf(new String(take(output.toPath()), StandardCharsets.UTF_8));
    return ended ? Optional.of(new Printout(lines, lines, process.exitValue())) : Optional.empty();
  }

  private Waiting startOne() {
    Path report = launcher.newFile();
    ProcessBuilder builder =
        builder(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(new File(report + ".out")))
            .redirectError(ProcessBuilder.Redirect.appendTo(new File(report + ".err")));
    builder.environment().put("LOOPSPEC_REPORT", report.toString());
    return new Waiting(launcher.start(builder), report);
  }

  /**
   * Runs it under a schedule.
   *
   * @throws BadInputException if it cannot be loaded, does not end or is past a limit
   */
  ControlledRun run(Schedule schedule) {
    while (waiting.size() <= STARTED_AHEAD) {
      waiting.add(startOne());
    }
    Waiting next = waiting.remove();
    Path out = Path.of(next.report + ".out");
    Path err = Path.of(next.report + ".err");
    BooleanSupplier floods = () -> out.toFile().length() + err.toFile().length() > MOST_OUTPUT;
    boolean ended = ends(next.process, schedule.toString(), LONGEST_RUN, floods);
    if (floods.getAsBoolean()) {
      throw new BadInputException(
          script,
          "prints more than the limit of " + (MOST_OUTPUT >> 20) + " MB; does it ever end?");
    }
    byte[][] streams = {take(out), take(err)};
    if (!ended) {
      throw new BadInputException(
          script,
          "did not end within the limit of " + LONGEST_RUN.toSeconds() + " s, and was stopped");
    }
    JsonNode report;
    try {
      report = MAPPER.readTree(take(next.report));
    } catch (IOException cutShort) {
      report = MAPPER.missingNode();
    }
    if (report.has("refused")) {
      throw new BadInputException(script, report.path("refused").asText());
    }
    if (streams[0].length == 0) {
      refuseIfUnloadable(new String(streams[1], StandardCharsets.UTF_8));
    }
    return new ControlledRun(
        schedule,
        new Printout(
            lines(report, streams, 2), lines(report, streams, 1), next.process.exitValue()),
        report);
  }

  private void refuseIfUnloadable(String errors) {
    Matcher cannotLoad = CANNOT_LOAD.matcher(errors);
    // JSON.parse throws the same kind of error, in a script that has loaded well.
    if (cannotLoad.find()
        && errors.contains("node:internal/modules")
        && !cannotLoad.group().contains("JSON")) {
      Matcher place = PLACE.matcher(errors);
      throw new BadInputException(
          script,
          (cannotLoad.group().startsWith("Syntax") && place.lookingAt()
                  ? "line " + place.group(1) + ": "
                  : "")
              + cannotLoad.group()
              + (script.toString().matches(".*\\.[cm]?ts")
                  ? "; TypeScript needs Node 22.18 or later"
                  : ""));
    }
  }

  /** The first so many streams, merged in the order in which they were written. */
  private static List<Printout.Line> lines(JsonNode report, byte[][] streams, int count) {
    List<Printout.Line> lines = new ArrayList<>();
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    int[] taken = new int[count];
    List<int[]> pieces = new ArrayList<>();
    for (JsonNode piece : report.path("pieces")) {
      int run = piece.path("run").asInt();
      pieces.add(
          new int[] {
            piece.path("stream").asInt() - 1,
            piece.path("to").asInt(),
            run < 0 ? Integer.MAX_VALUE : run
          });
    }
    IntStream.range(0, count)
        .forEach(stream -> pieces.add(new int[] {stream, Integer.MAX_VALUE, Integer.MAX_VALUE}));
    for (int[] piece : pieces) {
      int stream = piece[0];
      while (stream < count && taken[stream] < Math.min(piece[1], streams[stream].length)) {
        byte next = streams[stream][taken[stream]++];
        line.write(next);
        if (next == '\n') {
          line.toString(StandardCharsets.UTF_8)
              .lines()
              .forEach(text -> lines.add(new Printout.Line(text, piece[2])));
          line.reset();
        }
      }
    }
    lines.addAll(Printout.linesOf(line.toString(StandardCharsets.UTF_8)));
    return lines;
  }

  private static byte[] take(Path file) {
    try {
      byte[] bytes = Files.exists(file) ? Files.readAllBytes(file) : new byte[0];
      Files.deleteIfExists(file);
      return bytes;
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  /** Waits for the process, and leaves neither it nor any that it was seen to start. */
  private static boolean ends(
      Process process, String input, Duration limit, BooleanSupplier giveUp) {
    Set<ProcessHandle> started = new HashSet<>();
    try (var in = process.getOutputStream()) {
      in.write(input.getBytes(StandardCharsets.UTF_8));
    } catch (IOException dead) {
      // Its output says why.
    }
    Watchdog.Watched watched =
        new Watchdog.Watched() {
          @Override
          public boolean awaitEnd(Duration time) throws InterruptedException {
            if (process.waitFor(time.toNanos(), TimeUnit.NANOSECONDS)) {
              return true;
            }
            process.descendants().forEach(started::add);
            return false;
          }

          @Override
          public boolean isRunaway() {
            return giveUp.getAsBoolean();
          }
        };
    try {
      return Watchdog.watch(watched, Patience.upTo(limit)) == Watchdog.Result.ENDED;
    } finally {
      if (process.isAlive()) {
        RuntimeLauncher.kill(process);
      }
      started.forEach(ProcessHandle::destroyForcibly);
    }
  }

  @Override
  public void close() {
    waiting.forEach(one -> RuntimeLauncher.kill(one.process));
    waiting.clear();
  }
}
