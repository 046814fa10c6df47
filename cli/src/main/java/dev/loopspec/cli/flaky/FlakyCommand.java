package dev.loopspec.cli.flaky;

import static java.util.Objects.requireNonNull;

import dev.loopspec.cli.terminal.Exit;
import dev.loopspec.cli.terminal.Launcher;
import dev.loopspec.cli.terminal.Terminal;
import dev.loopspec.internal.conformance.text.Shell;
import dev.loopspec.internal.harness.runtime.RuntimeLauncher;
import dev.loopspec.internal.recorder.flaky.DelayReplay;
import dev.loopspec.internal.recorder.flaky.FlakySearch;
import dev.loopspec.internal.recorder.flaky.Report;
import dev.loopspec.internal.recorder.flaky.TestCommand;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code flaky} command, which finds the delays that make a Node test fail. */
@Command(
    name = "flaky",
    sortOptions = false,
    description = {
      "Finds why a Node test is flaky, by running its command with delays that a slow machine could cause.",
      "The command is run many times, with your permissions, and its changes to files are not undone."
    },
    footer =
        "%nExit status: 0 nothing found, 1 a test was made to fail,%n2 the command cannot run or fails with no delay.")
public final class FlakyCommand implements Callable<Integer> {
  private static final int LONGEST_DELAY_MS = 60_000;
  private static final Duration TIME_TO_PRINT = Duration.ofSeconds(5);
  private static final Duration PROGRESS_EVERY = Duration.ofSeconds(15);

  @CommandLine.Spec private CommandLine.Model.@Nullable CommandSpec spec;

  @Parameters(
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "After --, the test command, such as: npx jest cache.test.js")
  private List<String> words = new ArrayList<>();

  @Option(
      names = "--time",
      paramLabel = "SECONDS",
      description = "Search for this long (default: 60).")
  private int seconds = 60;

  @Option(
      names = "--max-delay",
      paramLabel = "MS",
      description = "The most that the delays in one test may add up to (default: 500).")
  private int mostMs = 500;

  @Option(
      names = "--replay",
      paramLabel = "TEXT",
      description = "Run the command once, with the delays of a failure that flaky has printed.")
  private @Nullable String replay;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  public Integer call() {
    if (seconds < 1) {
      throw new IllegalArgumentException("--time must be at least 1, not " + seconds);
    }
    if (mostMs < 1 || mostMs > LONGEST_DELAY_MS) {
      throw new IllegalArgumentException(
          "--max-delay must be from 1 to " + LONGEST_DELAY_MS + ", not " + mostMs);
    }
    if (replay != null && json) {
      throw new IllegalArgumentException(
          "--replay shows the command's own output, so it cannot be given with --json");
    }
    try (Terminal terminal = new Terminal(requireNonNull(spec).commandLine());
        RuntimeLauncher launcher = new RuntimeLauncher()) {
      TestCommand command = new TestCommand(launcher, words);
      return replay == null ? search(command, terminal) : replay(command, replay, terminal);
    }
  }

  private static int replay(TestCommand command, String text, Terminal terminal) {
    DelayReplay run = DelayReplay.run(command, text);
    FlakyText.of(run).forEach(terminal::error);
    return run.status();
  }

  private int search(TestCommand command, Terminal terminal) {
    CompletableFuture<Boolean> printed = new CompletableFuture<>();
    Thread onCtrlC =
        new Thread(
            () -> {
              command.cancel();
              printed
                  .completeOnTimeout(false, TIME_TO_PRINT.toMillis(), TimeUnit.MILLISECONDS)
                  .join();
            });
    Runtime.getRuntime().addShutdownHook(onCtrlC);
    try {
      terminal.progress("Running the command with no delay");
      Report report =
          new FlakySearch(
                  command,
                  Duration.ofSeconds(seconds),
                  mostMs,
                  soFar -> terminal.progressAlsoInLogs(FlakyText.progress(soFar), PROGRESS_EVERY))
              .run();
      if (json) {
        terminal.print(FlakyJson.of(report));
      } else {
        terminal.print(FlakyText.of(report, mostMs, this::replayCommand));
      }
      return statusOf(report);
    } finally {
      printed.complete(true);
    }
  }

  private static int statusOf(Report report) {
    if (!report.findings().isEmpty()) {
      return Exit.VIOLATION;
    }
    return report.notes().stream().allMatch(note -> note.trouble() == Report.Trouble.NOT_REPRODUCED)
        ? Exit.OK
        : Exit.BAD_INPUT;
  }

  private String replayCommand(String text) {
    return Shell.inUse()
        .command(
            Stream.of(Launcher.words(), List.of("flaky", "--replay", text, "--"), words)
                .flatMap(List::stream)
                .toList());
  }
}
