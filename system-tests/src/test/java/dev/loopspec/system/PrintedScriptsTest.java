package dev.loopspec.system;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.cli.Run;
import dev.loopspec.internal.conformance.plan.axes.Axis;
import dev.loopspec.internal.conformance.plan.axes.Effort;
import dev.loopspec.internal.conformance.plan.axes.Probes;
import dev.loopspec.internal.conformance.programs.Program;
import dev.loopspec.internal.conformance.programs.ScriptPrinter;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.harness.loop.LoopSubject;
import dev.loopspec.oracle.Judgement;
import dev.loopspec.oracle.Oracle;
import dev.loopspec.random.Scenarios;
import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.spi.Capability;
import dev.loopspec.verdict.Settings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

@net.jqwik.api.Tag("node")
class PrintedScriptsTest {
  private static final int ROUNDS = 5;
  private static final int MOST_CALLBACKS = 60;

  @Provide
  Arbitrary<Scenario> scenarios() {
    // The printed script uses a tick to produce a pending callback. That tick changes the order
    // only when an error defers a drain.
    return Scenarios.using(EnumSet.allOf(Capability.class))
        .filter(
            scenario ->
                !(scenario.handlesErrors() && scenario.has(Kind.PENDING)) && scenario.size() <= 14);
  }

  /**
   * Prints a scenario as a script, runs that in Node, and checks that its output is a legal order
   * of the scenario.
   */
  @Property(seed = "7", tries = 60)
  void aPrintedScriptRoundTrips(@ForAll("scenarios") Scenario scenario) throws IOException {
    String text = ScriptPrinter.print(scenario);
    List<String> lines = printedByNode(text);
    assertTrue(Oracle.judge(scenario, lines) instanceof Judgement.Permitted, text + lines);
  }

  @Example
  void aCloseCallbackThatThrowsIsHandledBeforeItsTicks() throws IOException {
    Scenario scenario =
        new Scenario(
            List.of(
                Callback.of(Kind.MAIN, Step.of(Step.Op.SCHEDULE, 1)),
                Callback.of(Kind.CLOSE, Step.of(Step.Op.SCHEDULE, 2), Step.of(Step.Op.SCHEDULE, 3)),
                Callback.of(Kind.TICK, Step.log("tick")),
                Callback.of(Kind.ERROR, Step.log("handler"))),
            true,
            false);
    assertEquals(List.of("handler", "tick"), printedByNode(ScriptPrinter.print(scenario)));
  }

  /**
   * A failure with many callbacks is printed as a script with a for loop. That script must behave
   * like the scenario that it stands for.
   */
  @Example
  void aProgramsScriptPrintsAnOrderOfItsScenario() throws IOException {
    Settings settings = Settings.defaults().scenarios(500);
    Subject subject = LoopSubject.of(ReferenceLoop::new);
    Probes probes = Probes.of(subject, EnumSet.allOf(Axis.class), Effort.of(settings, subject), 1);
    List<Program> programs =
        Stream.concat(probes.beside().stream().flatMap(List::stream), probes.alone().stream())
            .map(probe -> probe.program().resized(ROUNDS))
            .filter(program -> program.scenario().size() < MOST_CALLBACKS)
            .toList();
    int permitted = 0;
    for (Program program : programs) {
      List<String> lines = printedByNode(program.script());
      Judgement judgement = Oracle.judge(program.printing(), lines);
      assertFalse(judgement instanceof Judgement.Forbidden, program.script() + lines + judgement);
      permitted += judgement instanceof Judgement.Permitted ? 1 : 0;
    }
    assertTrue(permitted > programs.size() * 9 / 10, permitted + " of " + programs.size());
  }

  private static List<String> printedByNode(String text) throws IOException {
    Path script = Files.writeString(Files.createTempFile("printed", ".cjs"), text);
    try {
      Process node =
          new ProcessBuilder(Run.node(24), script.toString())
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      return new String(node.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .toList();
    } finally {
      Files.delete(script);
    }
  }
}
