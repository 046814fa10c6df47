package dev.loopspec.cli.explain;

import static java.util.Objects.requireNonNull;

import dev.loopspec.cli.terminal.Launcher;
import dev.loopspec.cli.terminal.Terminal;
import dev.loopspec.internal.conformance.programs.ScriptPrinter;
import dev.loopspec.internal.conformance.report.html.Page;
import dev.loopspec.internal.conformance.text.Shell;
import dev.loopspec.internal.fixtures.Fixture;
import dev.loopspec.internal.fixtures.FixtureFolder;
import dev.loopspec.internal.fixtures.StoredFixture;
import dev.loopspec.internal.fixtures.TextFiles;
import dev.loopspec.internal.harness.runtime.JsRuntime;
import dev.loopspec.internal.harness.runtime.RuntimeLauncher;
import dev.loopspec.internal.recorder.schedules.Replay;
import dev.loopspec.internal.recorder.schedules.Script;
import dev.loopspec.internal.recorder.schedules.ScriptStudy;
import dev.loopspec.internal.recorder.schedules.StandardInput;
import dev.loopspec.internal.reference.search.Schedule;
import dev.loopspec.oracle.Oracle;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The {@code explain} command. It lists the outputs that Node can print for a script or fixture.
 * With {@code --output}, it says whether Node could have printed the given lines.
 */
@Command(
    name = "explain",
    sortOptions = false,
    description = {
      "Lists the outputs that Node permits for a script or fixture, and why.",
      "The script is run many times, with your permissions. Explain only scripts that you trust."
    })
public final class ExplainCommand implements Callable<Integer> {

  private static final int LONGEST_PAUSE_MS = 60_000;

  @CommandLine.Spec private CommandLine.Model.@Nullable CommandSpec command;

  @Parameters(
      index = "0",
      paramLabel = "FILE",
      description = "A script, or a fixture (.json), which needs no Node.")
  private Path file = Path.of("");

  @Parameters(
      index = "1..*",
      paramLabel = "ARGS",
      description = "After --, the script's arguments.")
  private List<String> arguments = new ArrayList<>();

  @Option(
      names = "--runtime",
      paramLabel = "COMMAND",
      description =
          "The command that starts Node (default: node). Repeat the option for several versions.")
  private List<String> runtimeCommands = new ArrayList<>();

  @Option(
      names = "--time",
      paramLabel = "SECONDS",
      description = "Search for this long at most (default: 20).")
  private int seconds = 20;

  @Option(
      names = "--replay",
      paramLabel = "TEXT",
      description =
          "Run the script once, so that it prints one particular output. Copy the text from that output's 'Again:' line.")
  private @Nullable String replay;

  @Option(
      names = "--pause",
      paramLabel = "MS",
      description =
          "Simulate pauses of Node's thread, as on a busy machine, of up to this many milliseconds in total (default: 5).")
  private long pauseMs = Oracle.DEFAULT_PAUSE.toMillis();

  @Option(
      names = "--output",
      paramLabel = "GOT.txt",
      description =
          "Say whether Node could have printed the lines in this file, on a machine that may be arbitrarily slow.")
  private @Nullable Path output;

  @Option(
      names = "--report",
      paramLabel = "FILE.html",
      description = "Also write an HTML page that draws each run on a timeline.")
  private @Nullable Path report;

  @Option(
      names = "--allow-changes",
      description = "Run the script many times even if its changes to files cannot be undone.")
  private boolean allowChanges;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  public Integer call() {
    if (pauseMs < 0 || pauseMs > LONGEST_PAUSE_MS) {
      throw new IllegalArgumentException(
          "--pause must be from 0 to " + LONGEST_PAUSE_MS + ", not " + pauseMs);
    }
    if (seconds < 1) {
      throw new IllegalArgumentException("--time must be at least 1, not " + seconds);
    }
    boolean isFixture = FixtureFolder.isFixture(file);
    List<String> words = requireNonNull(command).commandLine().getParseResult().originalArgs();
    if (!arguments.isEmpty() && (isFixture || !words.contains("--"))) {
      throw new IllegalArgumentException(
          "explain takes one file, and any arguments for the script go after --. So '"
              + arguments.get(0)
              + "' is one argument too many");
    }
    if (report != null) {
      Page.requireReplaceable(
          report, Stream.concat(Stream.of(file), Stream.ofNullable(output)).toList());
    }
    List<String> commands = runtimeCommands.isEmpty() ? List.of("node") : runtimeCommands;
    if (replay != null) {
      if (isFixture || commands.size() > 1 || output != null || report != null || json) {
        throw new IllegalArgumentException(
            "--replay takes a script and at most one --runtime, and cannot be combined with --output, --report or --json");
      }
      return replay(Schedule.parse(replay), commands.get(0));
    }
    Duration pause = Duration.ofMillis(pauseMs);
    Optional<List<String>> got =
        Optional.ofNullable(output).map(path -> TextFiles.read(path).lines().toList());
    try (Terminal terminal = new Terminal(requireNonNull(command).commandLine())) {
      terminal.progress("Searching the orders");
      Answer answer = isFixture ? ofFixture(got, pause) : ofScript(commands, got, pause, terminal);
      if (json) {
        terminal.print(answer.json());
      } else {
        terminal.print(AnswerText.of(answer, got.isEmpty()));
      }
      if (report != null) {
        URI link = OrdersPage.write(report, file.getFileName().toString(), source(), answer, got);
        if (!json) {
          terminal.print("\nReport: " + link);
        }
      }
      return answer.status();
    }
  }

  private int replay(Schedule schedule, String runtime) {
    try (RuntimeLauncher launcher = new RuntimeLauncher()) {
      return Replay.run(launcher, RuntimeLauncher.words(runtime), script(), schedule);
    }
  }

  private Script script() {
    Duration patience = Duration.ofSeconds(Math.max(1, seconds / 2));
    return new Script(file, arguments, new StandardInput(System.in, patience), allowChanges);
  }

  private Answer ofFixture(Optional<List<String>> got, Duration pause) {
    Fixture fixture = FixtureFolder.readOne("", file).fixture();
    return got.map(lines -> FixtureAnswers.judge(fixture, lines))
        .orElseGet(() -> FixtureAnswers.list(file.toString(), fixture, pause));
  }

  private Answer ofScript(
      List<String> commands, Optional<List<String>> got, Duration pause, Terminal terminal) {
    long start = System.nanoTime();
    Script script = script();
    try (RuntimeLauncher launcher = new RuntimeLauncher()) {
      List<ScriptStudy> studies = new ArrayList<>();
      Map<JsRuntime, String> asGiven = new HashMap<>();
      for (String line : commands) {
        JsRuntime runtime = new JsRuntime(launcher, line);
        asGiven.put(runtime, line);
        // The time is split evenly among the runtimes. A runtime also gets any time that the
        // earlier runtimes did not use.
        long end =
            start + Duration.ofSeconds(seconds).toNanos() / commands.size() * (studies.size() + 1);
        studies.add(
            new ScriptStudy(
                launcher,
                runtime,
                script,
                runs -> {
                  terminal.progress(runs + " schedules tried on " + runtime.name());
                  return System.nanoTime() - end < 0;
                }));
      }
      ScriptAnswers answers =
          new ScriptAnswers(
              file,
              studies,
              (runtime, schedule) -> again(requireNonNull(asGiven.get(runtime)), schedule));
      return got.map(answers::judge).orElseGet(() -> answers.list(pause));
    }
  }

  private String again(String runtime, String schedule) {
    List<String> words = new ArrayList<>(Launcher.words());
    words.addAll(List.of("explain", file.toString()));
    words.addAll(runtimeCommands.isEmpty() ? List.of() : List.of("--runtime", runtime));
    words.addAll(List.of("--replay", schedule));
    words.addAll(arguments.isEmpty() ? List.of() : List.of("--"));
    words.addAll(arguments);
    return Shell.inUse().command(words);
  }

  private String source() {
    if (!FixtureFolder.isFixture(file)) {
      return TextFiles.readScript(file);
    }
    StoredFixture stored = FixtureFolder.readOne("", file);
    return stored.script().isEmpty()
        ? ScriptPrinter.print(stored.fixture().variants().get(0).scenario())
        : stored.script();
  }
}
