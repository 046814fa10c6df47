package dev.loopspec.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * One of the event loops that the benchmark compares. Each runs in its own process, so that no two
 * loops share a heap or JIT-compiled code.
 */
final class Contestant implements AutoCloseable {
  private static final Duration LONGEST_ROUND = Duration.ofMinutes(2);

  final String name;
  private final Process process;
  private final BufferedReader answers;
  private final PrintWriter requests;

  private Contestant(String name, List<String> command) throws IOException {
    this.name = name;
    this.process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    this.answers = process.inputReader(StandardCharsets.UTF_8);
    this.requests = new PrintWriter(process.outputWriter(StandardCharsets.UTF_8), true);
  }

  static Contestant java(String name) throws IOException {
    // Without this option, ActiveJ's logging library (SLF4J) warns that it has nowhere to log.
    return new Contestant(
        name, javaCommand("-Dslf4j.internal.verbosity=ERROR", JavaContestant.class, name));
  }

  static Contestant node(Path node) throws IOException {
    try (InputStream script =
        requireNonNull(Contestant.class.getResourceAsStream("node-contestant.cjs"))) {
      String source = new String(script.readAllBytes(), StandardCharsets.UTF_8);
      // The script runs as the body of a function, so that its variables are local, as they would
      // be in a module.
      return new Contestant("node", List.of(node.toString(), "-e", "(() => {" + source + "})()"));
    }
  }

  static List<String> javaCommand(String option, Class<?> main, String argument) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return List.of(
        java, option, "-cp", System.getProperty("java.class.path"), main.getName(), argument);
  }

  /**
   * Runs a workload once with {@code count} operations, and returns the average nanoseconds per
   * operation.
   */
  double nanosEach(Workload workload, int count) throws IOException {
    CompletableFuture<Boolean> answered = new CompletableFuture<>();
    var unused =
        answered
            .completeOnTimeout(false, LONGEST_ROUND.toSeconds(), TimeUnit.SECONDS)
            .thenAccept(
                inTime -> {
                  if (!inTime) {
                    close();
                  }
                });
    requests.println(workload + " " + count);
    String answer = answers.readLine();
    answered.complete(true);
    if (answer == null) {
      throw new IOException(name + " failed or hung in " + workload);
    }
    return Double.parseDouble(answer) / count;
  }

  @Override
  public void close() {
    process.destroy();
  }
}
