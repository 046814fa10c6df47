package dev.loopspec.system;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.cli.Run;
import dev.loopspec.internal.conformance.plan.random.RandomScenarios;
import dev.loopspec.internal.conformance.programs.ScriptPrinter;
import dev.loopspec.internal.harness.runtime.JsRuntime;
import dev.loopspec.internal.harness.runtime.RuntimeLauncher;
import dev.loopspec.internal.recorder.schedules.Printout;
import dev.loopspec.internal.recorder.schedules.Script;
import dev.loopspec.internal.recorder.schedules.ScriptStudy;
import dev.loopspec.oracle.OneVersion;
import dev.loopspec.oracle.Oracle;
import dev.loopspec.oracle.Order;
import dev.loopspec.oracle.Orders;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.spi.Capability;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares {@code explain} with the oracle, and with plain runs of Node. {@code -Dscripts=N} sets
 * the number of scripts.
 */
@Tag("node")
class RandomScriptsTest {
  private static final int SCRIPTS = Integer.getInteger("scripts", 8);
  private static final int SEED = Integer.getInteger("seed", 1);
  private static final int PLAIN_RUNS = 5;
  private static final int MOST_RUNS = 400;
  private static final Duration ANY_PAUSE = Duration.ofMinutes(1);

  @TempDir Path folder;

  private record Listing(Set<List<String>> outputs, boolean isComplete) {}

  private Listing explain(String text, int major, Duration pause) {
    try (RuntimeLauncher launcher = new RuntimeLauncher();
        JsRuntime node = new JsRuntime(launcher, Run.node(major));
        ScriptStudy study =
            new ScriptStudy(
                launcher,
                node,
                Script.of(Run.write(folder.resolve("a.cjs"), text), false),
                runs -> runs < MOST_RUNS)) {
      study.search(pause);
      study.gaps().forEach(System.out::println);
      return new Listing(
          study.outcomes().stream()
              .map(one -> Printout.texts(one.printout().stdout()))
              .collect(Collectors.toSet()),
          study.gaps().isEmpty());
    }
  }

  /**
   * Compares explain's list with the oracle's, except where they are known to differ. The scenarios
   * use no message ports (Capability.IO), for which the spec permits orders that no Node gives.
   * They handle no errors, because Node's versions differ there. And they make at most four
   * requests, because the oracle does not model a full thread pool.
   */
  @Test
  void theListForAPrintedScenarioIsTheOracles() {
    Set<Capability> capabilities = EnumSet.complementOf(EnumSet.of(Capability.IO));
    List<Scenario> scenarios =
        RandomScenarios.of(capabilities, SEED)
            .filter(one -> one.size() > 3 && one.size() <= 10 && !one.handlesErrors())
            .filter(
                one ->
                    one.callbacks().stream().filter(callback -> callback.kind() == Kind.IO).count()
                        <= 4)
            .limit(SCRIPTS)
            .toList();
    List<String> differences = new ArrayList<>();
    int compared = 0;
    int orders = 0;
    for (int index = 0; index < scenarios.size(); index++) {
      int major = Run.MAJORS.get(index % Run.MAJORS.size());
      String text = ScriptPrinter.print(scenarios.get(index));
      Orders oracle = OneVersion.orders(scenarios.get(index), Oracle.DEFAULT_PAUSE, major);
      Set<List<String>> expected =
          oracle.orders().stream().map(Order::lines).collect(Collectors.toSet());
      Listing listing = explain(text, major, Oracle.DEFAULT_PAUSE);
      boolean areWhole =
          listing.isComplete && oracle.exhaustive() && oracle.unknownRuns().isEmpty();
      compared += areWhole ? 1 : 0;
      orders += areWhole ? expected.size() : 0;
      if (areWhole && !expected.equals(listing.outputs)) {
        differences.add(
            "\nNode "
                + major
                + "\n"
                + text
                + "only the oracle: "
                + without(expected, listing.outputs)
                + "\nonly explain: "
                + without(listing.outputs, expected));
      }
    }
    System.out.printf(
        "%d of %d lists compared, with %d orders; %d differ%n",
        compared, SCRIPTS, orders, differences.size());
    assertEquals(List.of(), differences);
    assertTrue(compared >= SCRIPTS * 3 / 4, compared + " of " + SCRIPTS);
  }

  private static List<List<String>> without(Set<List<String>> all, Set<List<String>> some) {
    return all.stream().filter(one -> !some.contains(one)).toList();
  }

  /**
   * A busy machine can pause for any length of time, so the lists are made with no limit on pauses.
   */
  @Test
  void aCompleteListHasAllThatPlainRunsPrint() throws Exception {
    Random random = new Random(SEED);
    List<String> missing = new ArrayList<>();
    int complete = 0;
    int racy = 0;
    for (int index = 0; index < SCRIPTS; index++) {
      int major = Run.MAJORS.get(index % Run.MAJORS.size());
      String text = new SharedStateScript(random).text();
      Listing listing = explain(text, major, ANY_PAUSE);
      if (listing.isComplete) {
        complete++;
        Set<List<String>> printed = plainRuns(major);
        racy += printed.size() > 1 ? 1 : 0;
        without(printed, listing.outputs)
            .forEach(lines -> missing.add("\nNode " + major + "\n" + text + lines));
      }
    }
    System.out.printf(
        "%d of %d lists complete; plain runs differed for %d; %d outputs missing%n",
        complete, SCRIPTS, racy, missing.size());
    assertEquals(List.of(), missing);
    assertTrue(complete >= SCRIPTS * 3 / 4, complete + " of " + SCRIPTS);
  }

  /** The runs start at once, so that they delay each other. */
  private Set<List<String>> plainRuns(int major) throws IOException {
    List<Process> processes = new ArrayList<>();
    for (int run = 0; run < PLAIN_RUNS; run++) {
      processes.add(
          new ProcessBuilder(Run.node(major), folder.resolve("a.cjs").toString()).start());
    }
    return processes.stream()
        .map(process -> process.inputReader(StandardCharsets.UTF_8).lines().toList())
        .collect(Collectors.toSet());
  }
}
