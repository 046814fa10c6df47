package dev.loopspec.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Scripts that use ordinary parts of Node get a true answer. {@code truth.json} has, for each, the
 * output that Node usually prints, outputs that it can and cannot print, and whether the search is
 * small enough to end.
 */
@Tag("node")
class TrueAnswersTest {
  private static final Path CASES = Path.of("src/test/resources/scripts/cases").toAbsolutePath();

  @TempDir Path folder;

  private static JsonNode truths() throws IOException {
    return new ObjectMapper().readTree(CASES.resolve("truth.json").toFile());
  }

  static Stream<String> scripts() throws IOException {
    return truths().propertyStream().map(Map.Entry::getKey);
  }

  private Run explain(String script, int major, JsonNode truth, Object... options) {
    // A search that is not expected to finish gets little time. Its answer must still be true.
    int seconds = truth.has("complete") || Run.ON_ALL_VERSIONS ? 60 : 1;
    Object[] args =
        Stream.concat(
                Stream.of(
                    "explain",
                    CASES.resolve(script),
                    "--runtime",
                    Run.node(major),
                    "--json",
                    "--time",
                    seconds),
                Stream.of(options))
            .toArray();
    Path input = Run.write(folder.resolve("in.txt"), truth.path("stdin").asText());
    return truth.has("stdin")
        ? Run.inJvm(folder, process -> process.redirectInput(input.toFile()), args)
        : Run.of(args);
  }

  private Run judge(String script, int major, JsonNode truth, String output) {
    return explain(
        script,
        major,
        truth,
        "--output",
        Run.write(folder.resolve("got.txt"), output.replace('|', '\n')));
  }

  @ParameterizedTest
  @MethodSource("scripts")
  void theAnswerIsTrue(String script) throws IOException {
    JsonNode truth = truths().path(script);
    for (int major : Run.majorsFor(script, any -> true)) {
      Run list = explain(script, major, truth);
      String context = "Node " + major + ": " + list.out() + list.err();
      boolean isComplete = list.json().path("complete").asBoolean();
      assertTrue(isComplete || !truth.has("complete"), context);
      assertTrue(
          !truth.has("usual") || list.outputs().contains(truth.path("usual").asText()), context);
      for (JsonNode output : truth.path("can")) {
        if (!list.outputs().contains(output.asText())) {
          assertFalse(isComplete, context);
          assertNotEquals(1, judge(script, major, truth, output.asText()).status(), context);
        }
      }
      for (JsonNode output : truth.path("cannot")) {
        assertFalse(list.outputs().contains(output.asText()), context);
        if (output.asText().matches(".*\\d")) {
          assertNotEquals(0, judge(script, major, truth, output.asText()).status(), context);
        }
      }
    }
  }

  private Run explainText(String text, Object... options) {
    return Run.of(
        Stream.concat(
                Stream.of(
                    "explain", Run.write(folder.resolve("a.js"), text), "--runtime", Run.node(24)),
                Stream.of(options))
            .toArray());
  }

  @Test
  void aHangIsAnOutcomeThatSaysHowSlowTheRequestIs() {
    explainText(
            """
            const server = require('net').createServer().listen(0, '127.0.0.1');
            let isReady = false;
            require('fs').stat('.', () => (isReady = true));
            setTimeout(() => isReady && server.close(), 500);
            """)
        .exits(0)
        .says("permits 2 outputs")
        .says(
            "hangs, waiting for something that cannot come; needs no pause, but needs the stat at line 3 to take 500 ms");
  }

  @Test
  void aSlowRequestStandsInForAPauseOnlyWhereItHelps() {
    String script =
        """
            const late = setTimeout(console.log, 300, 'set before');
            require('fs').stat('.', () => {
              const later = setTimeout(console.log, 100, 'set after');
              setImmediate(() => setImmediate(() => [late, later].forEach(clearTimeout)));
            });
            """;
    assertEquals(List.of("", "set before"), explainText(script, "--json").exits(0).outputs());
    explainText(script, "--output", Run.write(folder.resolve("got.txt"), "set after"))
        .exits(0)
        .says("needs a pause of 100 ms");
  }

  @Test
  void aClockThatIsNotUnderControlSeesNoSkippedTime() {
    String script =
        "const start = new Event('a').timeStamp; setTimeout(() => console.log(new Event('b').timeStamp - start > 150), 200);";
    assertEquals(List.of("true"), explainText(script, "--json").exits(3).outputs());
  }

  @Test
  void aFailureThatOnlyTheControlCausesIsNeitherListedNorPermitted() {
    String script =
        "try { require('internal/errors'); console.log('exposed'); process.exitCode = 1; } catch { console.log('hidden'); }";
    assertEquals(List.of("hidden"), explainText(script, "--json").exits(3).outputs());
    explainText(script, "--output", Run.write(folder.resolve("got.txt"), "exposed")).exits(3);
  }

  @Test
  void theControlAddsNothingToTheObjectOfAVmContext() {
    String script =
        "const box = {}; require('vm').runInNewContext('Date.now()', box); console.log(Reflect.ownKeys(box));";
    assertEquals(List.of("[]"), explainText(script, "--json").exits(0).outputs());
  }

  @Test
  void threeWritesToOneFileLandInEveryOrder() {
    String script =
        """
        const fs = require('fs');
        const name = __filename + '.log';
        const file = fs.openSync(name, 'a');
        for (const text of 'abc') fs.write(file, text, () => {});
        process.on('exit', () => console.log(fs.readFileSync(name, 'utf8')));
        """;
    assertEquals(
        Set.of("abc", "acb", "bac", "bca", "cab", "cba"),
        Set.copyOf(explainText(script, "--json").exits(0).outputs()));
  }

  @Test
  void aRenameCanComeBetweenAnyOfThreeLookups() {
    String script =
        """
        const fs = require('fs');
        process.chdir(__dirname);
        fs.mkdirSync('old');
        fs.rename('old', 'new', () => {});
        const found = [];
        ['old', 'new', 'old'].forEach((name, index) => fs.access(name, (error) => (found[index] = !error)));
        process.on('exit', () => console.log(...found));
        """;
    assertEquals(8, explainText(script, "--json", "--time", 60).exits(0).outputs().size());
  }

  @Test
  void theDateAgreesWithTheTimeOfAFile() {
    String script =
        "const fs = require('fs'); fs.writeFileSync(__filename + '.txt', ''); const { mtimeMs } = fs.statSync(__filename + '.txt'); setTimeout(() => console.log(Date.now() > mtimeMs), 300);";
    assertEquals(List.of("true"), explainText(script, "--json", "--time", 1).exits(3).outputs());
  }

  @Test
  void aLongTimeIsNotPermittedWhereTheScriptWouldPrintSomethingElse() {
    String script =
        "const start = Date.now(); setTimeout(() => { const ms = Date.now() - start; console.log(ms < 500 ? 'fast' : 'slow', ms); }, 20);";
    explainText(script, "--time", 1, "--output", Run.write(folder.resolve("got.txt"), "fast 300"))
        .exits(0);
    explainText(script, "--time", 1, "--output", Run.write(folder.resolve("got.txt"), "fast 900"))
        .exits(3);
  }

  @Test
  void aScriptThatTakesTooLongIsComparedAsFarAsItGot() {
    explainText("console.log('a'); setTimeout(console.log, 60000, 'b');")
        .exits(0)
        .says("only its first 2 s of output were double-checked");
  }

  @Test
  void aScriptGetsItsArgumentsAndSoDoesItsReplay() {
    explainText("console.log(process.argv.slice(2).join('+'));", "--", "--json", "b")
        .exits(0)
        .says("--json+b")
        .says(" -- --json b");
    explainText("0", "b.js").isRefusedWith("go after --");
  }

  @Test
  void aFileForATestRunnerIsPointedToFlaky() {
    explainText("describe('a', () => {});").isRefusedWith("loopspec flaky");
    explainText("const { test } = require('vitest');").isRefusedWith("needs vitest");
  }

  @Test
  void outputToTheDeviceOfStandardOutputLosesNoLine() {
    assertEquals(
        List.of("a|b"),
        explainText(
                "console.log('a'); require('fs').createWriteStream('/dev/stdout').end('b');",
                "--json")
            .outputs());
  }
}
