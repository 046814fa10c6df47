package dev.loopspec.system;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.cli.Run;
import dev.loopspec.internal.spec.check.Rulebook;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests checks of JavaScript runtimes, both correct and faulty. */
@Tag("node")
class RuntimesTest {
  @TempDir Path folder;

  /**
   * {@code -Dscenarios=25000} is the long run, which also uses the largest sizes and the longest
   * waits.
   */
  @ParameterizedTest
  @ValueSource(ints = {20, 22, 24, 26})
  void nodeConformsUnderStrict(int major) {
    Run run =
        Run.of(
                "check",
                "--runtime",
                Run.node(major),
                "--strict",
                "--seed",
                major,
                "--scenarios",
                Integer.getInteger("scenarios", 200),
                "--json")
            .exits(0);
    System.out.println(
        "Node "
            + major
            + ": "
            + run.json().path("scenarios")
            + " scenarios, "
            + run.json().path("reached"));
    assertEquals(Rulebook.all().size(), run.rulesWith("held").size(), run.out());
  }

  /**
   * The long run, {@code -Dseeds=5 -Dscenarios=2000}, also compares the verdicts of several seeds.
   */
  @Test
  void node10DrainsOncePerPhase() {
    Run run =
        Run.of("check", "--runtime", Run.node(10), "--seed", 0, "--scenarios", 50, "--json")
            .exits(1);
    for (int seed = 1; seed <= Integer.getInteger("seeds", 0); seed++) {
      Run other =
          Run.of(
                  "check",
                  "--runtime",
                  Run.node(10),
                  "--seed",
                  seed,
                  "--scenarios",
                  Integer.getInteger("scenarios", 50),
                  "--json")
              .exits(1);
      assertEquals(run.rulesWith("broken"), other.rulesWith("broken"), other.out());
      assertEquals(run.rulesWith("differs"), other.rulesWith("differs"), other.out());
    }
    assertTrue(run.rulesWith("broken").contains("drain.after-each-callback"), run.out());
    assertTrue(run.rulesWith("unsupported").contains("drain.microtasks-in-order"), run.out());
    // The streams of Node 10 emit their events in a different order, which must not be blamed on
    // its ticks.
    assertFalse(run.rulesWith("broken").contains("drain.ticks-in-order"), run.out());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      value = {
        "Object.getPrototypeOf(setTimeout(() => {}).close()).refresh = function () { return this; }; # broken # timers.refresh-rearms",
        "globalThis.clearImmediate = () => {}; # broken # callbacks.cancelled-never-run",
        "Object.getPrototypeOf(setTimeout(() => {}).close()).refresh = () => process.kill(process.pid, 'SIGKILL'); # broken # callbacks.calls-return",
        "Object.getPrototypeOf(setTimeout(() => {}).close()).refresh = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0); # broken # callbacks.calls-return",
        "delete globalThis.queueMicrotask; # unsupported # drain.microtasks-in-order"
      })
  void aFaultCostsOnlyTheScenariosConcerned(String patch, String status, String rule) {
    Run run =
        Run.of(
            "check",
            "--runtime",
            "'"
                + Run.node(24)
                + "' --require '"
                + Run.write(folder.resolve("a fault.cjs"), patch)
                + "'",
            "--scenarios",
            30,
            "--json");
    assertTrue(run.rulesWith(status).contains(rule), run.out());
    assertEquals(
        status.equals("broken") ? List.of(rule) : List.of(), run.rulesWith("broken"), run.out());
    assertTrue(run.rulesWith("held").contains("check.new-waits-a-turn"), run.out());
  }

  private Run checkPatched(String patch, String only) {
    Path file = Run.write(folder.resolve("patch.cjs"), patch);
    return Run.of(
            "check", "--runtime", "'" + Run.node(24) + "' --require '" + file + "'", "--only", only)
        .exits(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void anEngineThatIsWrongOneTimeInThreeDoesNotConform(int wrongCall) {
    String patch =
        """
        const all = Promise.all, fs = require('fs');
        function takeNumber(number) {
          try { fs.mkdirSync(`${__filename}.${number}`); return number; } catch { return takeNumber(number + 1); }
        }
        Promise.all = function (inputs) {
          const result = all.call(this, inputs);
          return takeNumber(0) %% 3 === %d ? result.then((values) => values) : result;
        };
        """
            .formatted(wrongCall);
    Run run = checkPatched(patch, "promises.steps").says("promises.steps broken");
    assertTrue(run.out().matches("(?s).*It went wrong in [2-8] of 9 runs.*"), run.out());
  }

  @Test
  void aScriptThatCrashesBreaksItsRule() {
    checkPatched(
            "Promise.prototype.finally = () => { throw new TypeError('not implemented'); };",
            "promises.steps")
        .says("promises.steps broken")
        .says("TypeError: not implemented");
  }

  @Test
  void aScriptThatPrintsTheWrongValuesDoesNotConform() {
    Path patch =
        Run.write(
            folder.resolve("patch.cjs"),
            "const real = setTimeout; globalThis.setTimeout = (callback, ms) => real(callback, ms);");
    Run run =
        Run.of(
                "check",
                "--runtime",
                "'" + Run.node(24) + "' --require '" + patch + "'",
                "--scenarios",
                0,
                "--json")
            .exits(1);
    assertEquals(List.of("callbacks.get-their-values"), run.rulesWith("broken"), run.out());
  }

  @Test
  void anErrorNeedNotBeShownToEndTheLoop() {
    Path silent =
        Run.write(
            folder.resolve("silent.cjs"),
            "process.on('exit', (status) => status && require('fs').closeSync(2));");
    Run run =
        Run.of(
                "check",
                "--runtime",
                "'" + Run.node(24) + "' --require '" + silent + "'",
                "--only",
                "errors.unhandled-ends-loop",
                "--json")
            .exits(0);
    assertTrue(run.rulesWith("held").contains("errors.unhandled-ends-loop"), run.out());
  }

  @Test
  void aCommandWithNothingOfNodesButTimersGetsAVerdict() {
    Path bare =
        Run.write(
            folder.resolve("bare.cjs"),
            """
            const print = (line) => require('fs').writeSync(1, line + '\\n');
            const source = require('fs').readFileSync(process.argv[2], 'utf8');
            require('vm').runInNewContext('delete this.console;' + source, { print, setTimeout: (f, ms) => void setTimeout(f, ms) });
            """);
    Run run =
        Run.of(
            "check",
            "--runtime",
            "'" + Run.node(24) + "' '" + bare + "'",
            "--strict",
            "--scenarios",
            10,
            "--json");
    assertEquals(List.of(), run.rulesWith("broken"), run.out());
    assertTrue(
        run.rulesWith("held").containsAll(List.of("promises.steps", "timers.earlier-first")),
        run.out());
    assertTrue(
        run.rulesWith("unsupported").containsAll(List.of("check.in-order", "exit.before-exit")),
        run.out());
  }

  @Test
  void aRuntimeGetsLargeScenariosAndSharedFunctionsToo() {
    String patch =
        """
        const real = process.nextTick;
        const waiting = new Set();
        process.nextTick = (callback, ...rest) => {
          if (!waiting.has(callback) || rest.length > 0) real(() => { waiting.delete(callback); callback(...rest); });
          waiting.add(callback);
        };
        const immediate = setImmediate;
        let count = 0;
        globalThis.setImmediate = (callback) => (real(() => { count = 0; }), immediate(++count > 2048 ? () => {} : callback));
        """;
    Run.of(
            "check",
            "--runtime",
            "'"
                + Run.node(24)
                + "' --require '"
                + Run.write(folder.resolve("limit.cjs"), patch)
                + "'",
            "--scenarios",
            60)
        .exits(1)
        .says("The rule holds for N = 2,048, and breaks at N = 2,049.")
        .says("were scheduled as the same object");
  }
}
