package dev.loopspec.system;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopspec.cli.Run;
import dev.loopspec.internal.conformance.plan.random.RandomScenarios;
import dev.loopspec.internal.conformance.programs.ScriptPrinter;
import dev.loopspec.internal.harness.runtime.JsRuntime;
import dev.loopspec.internal.harness.runtime.RuntimeLauncher;
import dev.loopspec.oracle.Judgement;
import dev.loopspec.oracle.Oracle;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.spi.Capability;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The oracle permits all that real Node does. {@code -Dscenarios=N} sets the number of scenarios.
 */
@Tag("node")
class OracleOnNodeTest {
  private static final int SCENARIOS = Integer.getInteger("scenarios", 200);
  private static final List<Scenario> RANDOM =
      RandomScenarios.sample(EnumSet.allOf(Capability.class), 5, SCENARIOS);

  /** The runs mostly sleep, so several are started at once. */
  private static void forEachScenario(Consumer<Scenario> action) {
    ExecutorService pool = Executors.newFixedThreadPool(8);
    List<CompletableFuture<Void>> runs =
        RANDOM.stream()
            .map(scenario -> CompletableFuture.runAsync(() -> action.accept(scenario), pool))
            .toList();
    pool.shutdown();
    runs.forEach(CompletableFuture::join);
  }

  @ParameterizedTest
  @ValueSource(ints = {20, 22, 24, 26})
  void noOrderOfNodesIsRefused(int major) {
    try (RuntimeLauncher launcher = new RuntimeLauncher();
        JsRuntime node = new JsRuntime(launcher, Run.node(major))) {
      List<String> refused = Collections.synchronizedList(new ArrayList<>());
      AtomicInteger undecided = new AtomicInteger();
      forEachScenario(
          scenario -> {
            List<String> order = node.play(scenario).order();
            Judgement judgement = Oracle.judge(scenario, order);
            undecided.addAndGet(judgement instanceof Judgement.Undecided ? 1 : 0);
            if (judgement instanceof Judgement.Forbidden) {
              refused.add(ScriptPrinter.print(scenario) + order + judgement);
            }
          });
      System.out.println(
          node.name()
              + ": of "
              + SCENARIOS
              + " orders, "
              + refused.size()
              + " refused and "
              + undecided
              + " undecided");
      assertEquals(List.of(), refused);
      assertEquals(0, undecided.get());
    }
  }
}
