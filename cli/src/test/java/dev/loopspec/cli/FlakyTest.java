package dev.loopspec.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loopspec.internal.fixtures.TextFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code flaky} under real test runners, which {@code npm ci} has installed in the root folder. */
@Tag("node")
class FlakyTest {
  private static final int REPLAYS = Integer.getInteger("replays", 1);
  private static final Path CASES = Path.of("src/test/resources/flaky");

  @TempDir Path folder;
  private int major = 24;

  @BeforeEach
  void makeAProject() throws IOException {
    Path modules = Run.ROOT.resolve("node_modules");
    assertTrue(Files.isDirectory(modules.resolve("vitest")), "run npm ci in " + Run.ROOT);
    Files.createSymbolicLink(folder.resolve("node_modules"), modules);
    Run.write(folder.resolve("package.json"), "{\"scripts\": {\"test\": \"mocha\"}}");
  }

  /** JUnit prints a warning if a temporary folder holds a link to a place outside it. */
  @AfterEach
  void removeTheLink() throws IOException {
    Files.deleteIfExists(folder.resolve("node_modules"));
  }

  private void setUp(ProcessBuilder builder) {
    builder
        .environment()
        .merge(
            "PATH",
            Path.of(Run.node(major)).getParent().toString(),
            (old, node) -> node + File.pathSeparator + old);
  }

  private Run flaky(String options, String command) {
    return Run.inJvm(
        folder, this::setUp, (Object[]) ("flaky " + options + " -- " + command).split(" +"));
  }

  private String copy(String name) {
    Run.write(folder.resolve(name), TextFiles.read(CASES.resolve(name)));
    return name;
  }

  private void edit(String name, String from, String to) {
    String text = TextFiles.read(folder.resolve(name));
    assertTrue(text.contains(from), from);
    Run.write(folder.resolve(name), text.replace(from, to));
  }

  private static List<Integer> linesOf(JsonNode failure) {
    return failure.path("delays").valueStream().map(delay -> delay.path("line").asInt()).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          npx vitest run | sleep-then-read.vitest.test.js | enrolling leaves a card on disk       | const card =    | while (!fs.statSync(path.join(home, 'ada', 'card.txt'), { throwIfNoEntry: false })?.size) await new Promise((wake) => setTimeout(wake, 5)); const card =
          npx jest       | cache-expires.jest.test.js     | a second read is served from the cache | ttl: 50         | ttl: 60000
          npm test       | pipe-then-read.mocha.js        | download > saves the body              | res.on('end'    | file.on('close'
          node --test    | shared-file.node-test.js       | file handles > keep what was written   | concurrency: true | concurrency: false
          """)
  void aRaceIsFoundAndReplayedAndItsFixIsLeftAlone(
      String runner, String file, String test, String racy, String fixed) {
    for (int version : Run.majorsFor(file, any -> true)) {
      major = version;
      String command = runner + " " + copy(file);
      JsonNode failure = flaky("--json", command).exits(1).json().path("failures").path(0);
      assertEquals(test, failure.path("test").asText());
      assertEquals(file, failure.at("/delays/0/file").asText());
      // Under jest, the stall only makes the clock show a later time. No operations swap, so there
      // is no story.
      assertTrue(
          runner.endsWith("jest") || failure.path("race").asText().contains("[A] the "),
          failure.toString());
      String replay = "--replay " + failure.path("replay").asText();
      for (int again = 0; again < REPLAYS; again++) {
        assertTrue(
            flaky(replay, command)
                .exits(1)
                .err()
                .contains("every delay was applied, and the command failed"));
      }
      edit(file, racy, "\n\n" + fixed);
      assertTrue(
          flaky(replay, command)
              .exits(0)
              .err()
              .contains("every delay was applied, and the command passed"));
      flaky("--time " + Integer.getInteger("seconds", 3), command)
          .exits(0)
          .says("no test was made to fail");
    }
  }

  @Test
  void aTestThatNeverFinishesIsAFindingAndOneThatIsMerelySlowIsNone() {
    flaky("", "npx mocha " + copy("never-finishes.mocha.js"))
        .exits(1)
        .says("waits for ever")
        .says("Timeout of 300ms exceeded");
    flaky("--time 6", "node --test " + copy("sound.node-test.mjs")).exits(0);
  }

  @Test
  void aCauseInAPackageHasThatLineAndTheLineOfTheUsersTypeScript() {
    JsonNode failure =
        flaky("--json", "node_modules/.bin/vitest run " + copy("typed.vitest.test.ts"))
            .exits(1)
            .json()
            .path("failures")
            .path(0);
    assertEquals(List.of(13), linesOf(failure));
    assertTrue(
        failure.at("/delays/0/inPackage/file").asText().contains("lru-cache"), failure.toString());
  }

  @Test
  void aFailureThatNeedsNoDelayIsReportedAsSuch() {
    Run.write(folder.resolve("broken.js"), "it('adds', () => require('assert').equal(1 + 1, 3));");
    flaky("", "npx mocha broken.js")
        .exits(2)
        .says("adds (broken.js)\n  fails even with no delay added");
    Run.write(
        folder.resolve("once.js"),
        "it('makes a folder', () => require('fs').promises.mkdir('made'));");
    flaky("", "npx mocha once.js").exits(2).says("because of files that an earlier run left");
  }

  @Test
  void aReplaySaysIfItsDelayFindsNoPlace() {
    Run.write(
        folder.resolve("a.js"),
        "let ready; require('fs').stat('.', () => (ready = true)); setTimeout(() => process.exit(ready ? 0 : 7), 200);");
    String replay =
        "--replay "
            + flaky("--json", "node a.js").exits(1).json().at("/failures/0/replay").asText();
    flaky(replay, "node a.js").exits(7);
    Run.write(folder.resolve("a.js"), "");
    assertTrue(flaky(replay, "node a.js").exits(0).err().contains("did not apply"));
    flaky(replay + "1", "node a.js").isRefusedWith("mistyped");
  }

  @Test
  void aCommandThatCannotBeWatchedIsRefused() {
    flaky("", "no-such-program").isRefusedWith("cannot start 'no-such-program'");
    flaky("", "true").isRefusedWith("started no Node process");
  }

  @Test
  void ctrlCPrintsWhatHasBeenFoundAndLeavesNoProcess() throws Exception {
    Run.write(
        folder.resolve("a.js"),
        "const fs = require('fs'); fs.appendFileSync('pids', `${process.pid}\\n`); setTimeout(() => fs.stat('.', () => {}), 300);");
    ProcessBuilder builder = Run.jvm(folder, "flaky", "--", "node", "a.js");
    setUp(builder);
    Process jvm = builder.start();
    Path pids = folder.resolve("pids");
    while (jvm.isAlive() && (!Files.exists(pids) || Files.readAllLines(pids).size() < 3)) {
      Thread.sleep(20);
    }
    jvm.destroy();
    jvm.waitFor();
    assertTrue(TextFiles.read(folder.resolve("out.txt")).contains("The search was interrupted."));
    assertEquals(
        List.of(),
        Files.readAllLines(pids).stream()
            .filter(pid -> ProcessHandle.of(Long.parseLong(pid)).isPresent())
            .toList());
  }
}
