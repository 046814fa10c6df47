package dev.loopspec.system;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopspec.cli.Run;
import dev.loopspec.internal.conformance.plan.random.RandomScenarios;
import dev.loopspec.internal.conformance.programs.ScriptPrinter;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.harness.engine.RuntimeSubject;
import dev.loopspec.internal.harness.runtime.JsRuntime;
import dev.loopspec.internal.harness.runtime.RuntimeLauncher;
import dev.loopspec.internal.spec.check.Checker;
import dev.loopspec.internal.spec.check.Violation;
import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import dev.loopspec.spi.Capability;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The checker rejects no run of real Node. {@code -Dscenarios=N} sets the number of scenarios for
 * each version.
 */
@Tag("node")
class NoFalseAlarmTest {
  private static final int SCENARIOS = Integer.getInteger("scenarios", 1000);

  /** Adds a pause before about one step in ten, on top of the blocks that the scenario has. */
  private static Scenario withPauses(Scenario scenario, Random random) {
    return scenario.with(
        scenario.callbacks().stream()
            .map(
                callback ->
                    callback.mapRuns(
                        run ->
                            run.stream()
                                .flatMap(
                                    step ->
                                        random.nextInt(10) == 0
                                            ? Stream.of(
                                                Step.of(Step.Op.BLOCK, 1 + random.nextInt(4)), step)
                                            : Stream.of(step))
                                .toList()))
            .toList());
  }

  @ParameterizedTest
  @ValueSource(ints = {20, 22, 24, 26})
  void noRunIsRejected(int major) {
    try (RuntimeLauncher launcher = new RuntimeLauncher();
        Subject node = RuntimeSubject.of(launcher, Run.node(major))) {
      assertNoneRejected(node, major, SCENARIOS);
    }
  }

  /** Each scenario needs its own process here, so this test runs fewer of them. */
  @ParameterizedTest
  @ValueSource(ints = {20, 22, 24, 26})
  void noRunOfABareEngineIsRejected(int major) {
    try (RuntimeLauncher launcher = new RuntimeLauncher()) {
      assertNoneRejected(RuntimeSubject.bare(launcher, Run.node(major)), -major, SCENARIOS / 10);
    }
  }

  /**
   * The large scenario triggers the garbage collector, which then sets internal timers for ten
   * seconds. If those gave the small scenario an extra turn, its interval would run once more.
   */
  @Test
  void theGarbageCollectorGivesNoExtraTurn() {
    List<Callback> many = new ArrayList<>();
    many.add(
        Callback.of(
            Kind.MAIN,
            IntStream.rangeClosed(1, 100_000)
                .mapToObj(NoFalseAlarmTest::schedule)
                .toArray(Step[]::new)));
    many.addAll(Collections.nCopies(100_000, Callback.of(Kind.IMMEDIATE)));
    Scenario small =
        Scenario.of(
            Callback.of(Kind.MAIN, schedule(1), schedule(2), Step.of(Step.Op.UNREF, 2)),
            Callback.of(Kind.IMMEDIATE, Step.of(Step.Op.BLOCK, 200)),
            new Callback(
                Kind.INTERVAL,
                10,
                List.of(List.of(Step.of(Step.Op.BLOCK, 20)), List.of(Step.of(Step.Op.CANCEL, 2)))));
    try (RuntimeLauncher launcher = new RuntimeLauncher();
        JsRuntime node = new JsRuntime(launcher, Run.node(24))) {
      node.play(new Scenario(many, false, false));
      for (int count = 0; count < 45; count++) {
        assertEquals("", objection(node.play(small)));
      }
    }
  }

  private static Step schedule(int id) {
    return Step.of(Step.Op.SCHEDULE, id);
  }

  private static void assertNoneRejected(Subject node, int seed, int scenarios) {
    assertEquals(EnumSet.allOf(Capability.class), node.capabilities());
    Random random = new Random(seed);
    ExecutorService pool = Executors.newFixedThreadPool(node.parallelism());
    List<CompletableFuture<String>> runs =
        RandomScenarios.sample(node.capabilities(), seed, scenarios).stream()
            .map(scenario -> withPauses(scenario, random))
            .map(
                scenario ->
                    CompletableFuture.supplyAsync(() -> objection(node.play(scenario)), pool))
            .toList();
    pool.shutdown();
    List<String> rejected =
        runs.stream().map(CompletableFuture::join).filter(text -> !text.isEmpty()).toList();
    System.out.println(
        node.name() + ": " + rejected.size() + " of " + runs.size() + " runs rejected");
    assertEquals(List.of(), rejected);
  }

  private static String objection(Trace trace) {
    Optional<Violation> violation = Checker.check(trace);
    return violation.isEmpty() && trace.ending() == Trace.Ending.ENDED
        ? ""
        : violation
            + " "
            + trace.ending()
            + " "
            + trace.detail()
            + "\n"
            + ScriptPrinter.print(trace.scenario())
            + trace.order()
            + trace.events();
  }
}
