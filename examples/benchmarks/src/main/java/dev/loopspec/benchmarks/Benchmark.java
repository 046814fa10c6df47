package dev.loopspec.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command behind {@code examples/benchmark}. */
@Command(
    name = "examples/benchmark",
    description = "Times the reference loop beside Node, Netty and ActiveJ.",
    sortOptions = false)
final class Benchmark implements Callable<Integer> {
  @Option(
      names = "--node",
      paramLabel = "PATH",
      description = "Node 24 (default: ${DEFAULT-VALUE}).")
  Path node = Path.of(System.getProperty("loopspec.root", "."), ".runtimes/node-24/bin/node");

  @Option(
      names = "--workload",
      paramLabel = "NAME",
      description = "Only this one; may be repeated. One of: ${COMPLETION-CANDIDATES}.")
  List<Workload> workloads = new ArrayList<>();

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Timed rounds (default: ${DEFAULT-VALUE}).")
  int rounds = 9;

  @Option(names = "--json", description = "Print the comparison as JSON.")
  boolean json;

  @Option(names = "--footprint", description = "Measure idle cost, heap and growth instead.")
  boolean footprint;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Print this help.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Benchmark())
        .setExecutionExceptionHandler(
            (error, command, parsed) -> {
              command.getErr().println("benchmark: " + error.getMessage());
              return error instanceof IllegalArgumentException ? 2 : 3;
            });
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (rounds < 1) {
      throw new IllegalArgumentException("--rounds must be at least 1, not " + rounds);
    }
    if (!footprint) {
      compare();
    } else if (json || !workloads.isEmpty()) {
      throw new IllegalArgumentException("--footprint takes neither --json nor --workload");
    } else {
      Footprint.print(rounds);
    }
    return 0;
  }

  private void compare() throws IOException {
    if (!Files.isRegularFile(node) || !Files.isExecutable(node)) {
      throw new IllegalArgumentException(
          "there is no Node at " + node + "; run scripts/fetch-node 24, or give --node PATH");
    }
    try (Contestant reference = Contestant.java("reference");
        Contestant onNode = Contestant.node(node);
        Contestant netty = Contestant.java("netty");
        Contestant activej = Contestant.java("activej")) {
      List<Comparison> comparisons =
          Race.run(
              List.of(reference, onNode, netty, activej),
              workloads.isEmpty() ? List.of(Workload.values()) : workloads,
              rounds);
      System.out.println(json ? Comparison.json(comparisons) : Comparison.table(comparisons));
    }
  }
}
