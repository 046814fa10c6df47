package dev.loopspec.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loopspec.internal.fixtures.Fixture;
import dev.loopspec.internal.fixtures.FixtureFolder;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Scripts that are modelled on public reports get the right answer, on each version of Node. */
@Tag("node")
class RacesTest {
  private static final Path SCRIPTS = Path.of("src/test/resources/scripts").toAbsolutePath();

  @TempDir Path folder;

  private static List<Integer> majorsFor(String script) {
    return Run.majorsFor(script, major -> major > 20 || !script.endsWith(".ts"));
  }

  private static Run explain(String script, int major, Object... options) {
    return Run.of(
        Stream.concat(
                Stream.of("explain", SCRIPTS.resolve(script), "--runtime", Run.node(major)),
                Stream.of(options))
            .toArray());
  }

  private Run judge(String script, int major, String got) {
    return explain(script, major, "--output", Run.write(folder.resolve("got.txt"), got), "--json");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "abort-signal-timeout-unref.ts # short aborted: TimeoutError|timer sees true,false",
        "all-of-two-hashes.js # cheap hashed|costly hashed|both done; costly hashed|cheap hashed|both done",
        "batch-of-silent-microtasks.js # batch 1,2|got 1|got 2|batch 4|got 4",
        "block-with-execsync.js # timeout|immediate",
        "collect-then-print.js # tick,immediate,timeout; tick,timeout,immediate",
        "http-abort-close-events.js # request|client error ECONNRESET|res close|req close|server closed",
        "lock/bug.js # done",
        "ready-handlers-on-stderr.js # menu registered|form registered|chart registered|menu ready|form ready|chart ready",
        "reply-cancels-timeout.js # reply in time, cancelled; timeout handler|reply too late",
        "sleep-too-early.js # ok; too early",
        "timeout-just-longer-than-work.js # finished; timed out",
        "yield-skips-overdue-delay.js # delayed task|after yield",
        "write-then-read.js # read 'new'; read ''; read 'old'",
        "fetch-or-timeout.js # hello; timed out",
        "date-header.js # has moved on",
        "an-hour-of-backoff.js # try 1|try 2|try 3|try 4|gave up"
      })
  void theListIsCompleteAndEachOutputReplays(String script, String outputs) {
    for (int major : majorsFor(script)) {
      Run run = explain(script, major, "--json", "--time", 120).exits(0);
      assertEquals(
          Stream.of(outputs.split("; ", -1)).sorted().toList(), run.outputs(), "Node " + major);
      JsonNode last = run.json().path("outputs").get(run.outputs().size() - 1);
      Run again =
          Run.inJvm(
                  folder,
                  process -> {},
                  "explain",
                  SCRIPTS.resolve(script),
                  "--runtime",
                  Run.node(major),
                  "--replay",
                  last.path("replay").asText())
              .exits(0);
      assertEquals(
          last.path("lines").valueStream().map(JsonNode::asText).toList(),
          (again.out() + again.err()).lines().toList());
    }
  }

  @ParameterizedTest
  @CsvSource({"24, promise|tick", "26, tick|promise"})
  void aModuleIsExplainedAsItsVersionRunsIt(int major, String output) {
    assertEquals(
        List.of(output), explain("module/promise-or-tick.js", major, "--json").exits(0).outputs());
  }

  /**
   * Both scripts need the whole 5 ms of pause for this output, at a point where it makes the loop
   * wait longer afterwards.
   */
  @ParameterizedTest
  @CsvSource({
    "pause-before-a-refresh.js, b|c|d|e|a|f|g|e",
    "pause-before-a-timeout.js, b|a|f|d|h|c|e|g|i"
  })
  void aPauseIsPutWhereItCostsLeast(String script, String output) {
    Run run = explain(script, 24, "--json", "--time", 120).exits(0);
    assertTrue(run.outputs().contains(output), run.out());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cleanup-timer-after-throw.js",
        "crash-with-stack.js",
        "typo.js",
        "module/require.js",
        "shows-its-insides.js"
      })
  void watchingChangesNothingThatIsPrinted(String script) throws Exception {
    for (int major : majorsFor(script)) {
      Process plain =
          new ProcessBuilder(Run.node(major), SCRIPTS.resolve(script).toString())
              .redirectErrorStream(true)
              .start();
      List<String> lines = plain.inputReader(StandardCharsets.UTF_8).lines().toList();
      JsonNode first = explain(script, major, "--json").exits(0).json().path("outputs").get(0);
      assertEquals(
          lines, first.path("lines").valueStream().map(JsonNode::asText).toList(), "Node " + major);
      assertEquals(plain.waitFor(), first.path("exit").asInt());
    }
  }

  @Test
  void aFlakyTestPassesOrFailsWithItsAssertion() {
    for (int major : majorsFor("flaky-assert.js")) {
      explain("flaky-assert.js", major)
          .exits(0)
          .says("permits 2 outputs")
          .says("Output 1: fails with exit status 1; ")
          .says("Output 2: passes; ")
          .says("AssertionError")
          .says(
              "In output 1, [B] the callback of setImmediate (line 4) happens, but [A] the callback of setTimeout (line 3) never does.");
    }
  }

  @Test
  void twoTasksOnOneLineAreToldApartByTheirCallers() {
    for (int major : majorsFor("two-increments.js")) {
      explain("cases/two-increments.js", major)
          .exits(0)
          .says("inside readFile (line 3, from line 5) comes after [B] the ")
          .says("inside writeFileSync (line 3, from line 4).")
          .says("4 | add('a');")
          .says("5 | add('b');");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "child-exit-before-data.js # child process",
        "random-branch.js # uses random numbers",
        "random-delay.js # uses random numbers, of which only a few are tried (line 2)",
        "narrow-range-of-times.js # fractions of a millisecond",
        "tick-after-handled-error.js # cannot control when it then runs (line 3)",
        "two-thousand-timers.js # too many timers"
      })
  void whatIsNotTriedIsNamed(String script, String reason) {
    for (int major : majorsFor(script)) {
      explain(script, major, "--time", 1).exits(3).says(reason).says("Output 1");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      value = {
        "sleep-too-early.js # too early # permitted",
        "coloured.js # n \u001b[33mtrue\u001b[39m|\u001b[33m1\u001b[39m|\u001b[33m2\u001b[39m # permitted",
        "coloured.js # me@home:~$ node coloured.js|n true|1|2|me@home:~$ # permitted",
        "crash-with-stack.js # before # permitted",
        "crash-with-stack.js # before|/home/me/a.js:3|throw it|^||Error: boom|    at f (/home/me/a.js:3:1)||Node.js v22.1.0 # permitted",
        "crash-with-stack.js # before|never|/home/me/a.js:3|throw it|^||Error: boom # forbidden",
        "prints-its-time.js # 2021-03-04T05:06:07.089Z waited 2345 ms # permitted",
        "all-of-two-hashes.js # costly hashed|both done|cheap hashed # forbidden",
        "block-with-execsync.js # immediate|timeout # forbidden timers.first-pass",
        "yield-skips-overdue-delay.js # after yield|delayed task # forbidden timers.first-pass",
        "lock/bug.js # busy # forbidden"
      })
  void anOutputIsJudged(String script, String got, String verdict) {
    for (int major : majorsFor(script)) {
      JsonNode answer = judge(script, major, got.replace('|', '\n')).json();
      assertTrue(
          (answer.path("verdict").asText() + " " + answer.path("rule").asText())
              .startsWith(verdict),
          answer.toString());
    }
  }

  @Test
  void otherTextIsBlamedOnNoRule() {
    JsonNode answer = judge("coloured.js", 24, "n false\n1\n2").exits(1).json();
    assertTrue(
        answer.path("why").asText().contains("has a different line") && !answer.has("rule"),
        answer.toString());
  }

  @Test
  void anAnswerNamesTheVersionsThatItHoldsFor() {
    Path got = Run.write(folder.resolve("got.txt"), "immediate\nimported");
    explain("import-versus-immediate.mjs", 24, "--output", got)
        .exits(1)
        .says("This holds for Node 24.");
    explain("import-versus-immediate.mjs", 24, "--output", got, "--runtime", Run.node(20))
        .exits(0)
        .says("Permitted: Node 20.");
  }

  @Test
  @Timeout(60)
  void aReplayIsTheSameUnderADebugger() throws Exception {
    String debugger =
        """
        const child = require('child_process').spawn(process.argv[2], process.argv.slice(3), { stdio: ['ignore', 'inherit', 'pipe'] });
        child.stderr.on('data', (text) => {
          const [address] = String(text).match(/ws:\\/\\/127\\S+/) ?? [];
          if (/Waiting for the debugger to disconnect/.test(text)) globalThis.socket.close();
          if (!address || globalThis.socket) return;
          const socket = (globalThis.socket = new WebSocket(address));
          const send = (method) => socket.send(JSON.stringify({ id: 1, method }));
          socket.onopen = () => ['Debugger.enable', 'Runtime.runIfWaitingForDebugger'].forEach(send);
          socket.onmessage = ({ data }) => data.includes('Debugger.paused') && setTimeout(send, 200, 'Debugger.resume');
        });
        """;
    Path script =
        Run.write(
            folder.resolve("stops.js"),
            "setTimeout(console.log, 5, 'timeout');\nsetImmediate(console.log, 'immediate');\ndebugger;\n");
    for (JsonNode output :
        Run.of("explain", script, "--runtime", Run.node(24), "--json")
            .exits(0)
            .json()
            .path("outputs")) {
      String runtime =
          "'%s' '%s' '%1$s' --inspect-brk=127.0.0.1:0"
              .formatted(Run.node(24), Run.write(folder.resolve("debugger.cjs"), debugger));
      Run again =
          Run.inJvm(
              folder,
              process -> {},
              "explain",
              script,
              "--runtime",
              runtime,
              "--replay",
              output.path("replay").asText());
      assertEquals(
          output.path("lines").valueStream().map(JsonNode::asText).toList(),
          again.out().lines().toList(),
          again.err());
    }
  }

  private Fixture record(String script) {
    Run.of("record", SCRIPTS.resolve(script), "--runtime", Run.node(24), "--out", folder).exits(0);
    return FixtureFolder.read(folder).get(0).fixture();
  }

  @Test
  void aFixtureKeepsTheSilentJobsThatALoopWithOneQueueFailsOn() {
    Scenario scenario = record("batch-of-silent-microtasks.js").variants().get(0).scenario();
    assertTrue(
        scenario.callbacks().stream()
                .filter(one -> one.kind() == Kind.AWAIT && one.steps(0).isEmpty())
                .count()
            > 0);
    Run.of(
            "check",
            "--loop",
            OddLoops.OneQueue.class.getName(),
            "--fixtures",
            folder,
            "--only",
            "batch-of-silent-microtasks")
        .exits(1);
  }

  @Test
  void eachWayOfBehavingIsAVariant() {
    assertEquals(
        List.of(
            List.of(List.of("reply in time, cancelled")),
            List.of(List.of("timeout handler", "reply too late"))),
        record("reply-cancels-timeout.js").variants().stream()
            .map(Fixture.Variant::orders)
            .toList());
  }

  @Test
  void typeScriptIsRecorded() {
    assertEquals(1, record("abort-signal-timeout-unref.ts").variants().size());
  }
}
