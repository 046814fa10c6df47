package dev.loopspec.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.internal.fixtures.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * After {@code explain} or {@code record}, the user's files are as they were, and no process is
 * left.
 */
@Tag("node")
class HarmNothingTest {
  private static final Path CASES = Path.of("src/test/resources/scripts/cases").toAbsolutePath();
  private static final String RACE =
      "setTimeout(console.log, 0, 'timeout'); setImmediate(console.log, 'immediate');";

  @TempDir Path folder;
  private Path work;

  @BeforeEach
  void makeFiles() throws IOException {
    work = folder.resolve("work");
    Run.write(work.resolve("app.log"), "today");
    Run.write(work.resolve("app.log.1"), "yesterday");
    Run.write(work.resolve("data/deep/kept.txt"), "kept");
    Files.createSymbolicLink(work.resolve("link"), Path.of("data/deep/kept.txt"));
  }

  /**
   * Lists each entry with its permissions, a file's content and modification time, and a link's
   * target.
   */
  private Map<Path, String> files() throws IOException {
    Map<Path, String> files = new TreeMap<>();
    try (Stream<Path> all = Files.walk(work)) {
      for (Path file : all.toList()) {
        files.put(
            file,
            Files.isSymbolicLink(file)
                ? Files.readSymbolicLink(file).toString()
                : Files.getPosixFilePermissions(file).stream().sorted().toList()
                    + (Files.isDirectory(file)
                        ? ""
                        : Files.readString(file)
                            + Files.getLastModifiedTime(file)
                                .toInstant()
                                .plusNanos(500_000)
                                .getEpochSecond()));
      }
    }
    return files;
  }

  /**
   * Writes a script that runs in the user's folder. The script itself is stored outside that
   * folder.
   */
  private Path script(String text) {
    return Run.write(
        folder.resolve("a.js"),
        "process.chdir(__dirname + '/work'); { const fs = require('fs');\n" + text + "\n}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rotates-a-log.js",
        "makes-a-folder.js",
        "fs.rmSync('data', { recursive: true }); fs.unlinkSync('link'); fs.mkdirSync('link/a/b', { recursive: true });",
        "fs.renameSync('data', 'moved'); fs.appendFileSync('moved/deep/kept.txt', '!'); fs.writeFileSync('data', '');",
        "fs.appendFileSync('link', '!'); fs.chmodSync('data', 0o700); fs.fchmodSync(fs.openSync('app.log'), 0o400); fs.mkdtempSync('t');",
        "fs.promises.writeFile('app.log', 'new').then(() => fs.promises.cp('data', 'copy', { recursive: true })).then(() => process.exit());",
        "fs.linkSync('app.log', 'hard'); fs.truncateSync('hard'); fs.copyFileSync('hard', 'app.log.1'); fs.mkdtemp('t', () => {});",
        "require('child_process').execFileSync(process.execPath, ['-e', 'fs.unlinkSync(`app.log`)']);",
        "new (require('worker_threads').Worker)('require(`fs`).unlinkSync(`app.log`)', { eval: true });"
      })
  void everyRunStartsFromTheSameFilesAndLeavesThem(String code) throws IOException {
    Map<Path, String> before = files();
    Path script =
        script(
            code.endsWith(".js")
                ? TextFiles.read(CASES.resolve(code)).replace("const fs=", "")
                : code);
    for (int major : Run.majorsFor(code, any -> true)) {
      Run run = Run.of("explain", script, "--runtime", Run.node(major), "--json", "--time", 1);
      assertFalse(run.outputs().isEmpty(), run.out() + run.err());
      run.json()
          .path("outputs")
          .forEach(output -> assertEquals(0, output.path("exit").asInt(-1), run.out()));
      assertEquals(before, files(), "Node " + major);
    }
  }

  @Test
  void recordingLeavesThemToo() throws IOException {
    Map<Path, String> before = files();
    Run.of("record", script("fs.appendFileSync('app.log', '!');" + RACE), "--runtime", Run.node(24))
        .exits(0);
    Run.of(
            "record",
            script("require('child_process').execSync('rm app.log');"),
            "--runtime",
            Run.node(24))
        .exits(3)
        .says("--allow-changes");
    assertEquals(before, files());
  }

  @Test
  void aChangeThatCannotBeUndoneIsMadeOnceUnlessMoreIsAllowed() throws IOException {
    Path script = script("require('child_process').execSync('printf ! >> app.log');" + RACE);
    Run.of("explain", script, "--runtime", Run.node(24), "--runtime", Run.node(22))
        .exits(3)
        .says("that may change any file (line 2)")
        .says("--allow-changes")
        .says("immediate");
    assertEquals("today!", Files.readString(work.resolve("app.log")));
    Run.of("explain", script, "--runtime", Run.node(24), "--allow-changes", "--time", 1).exits(3);
    assertTrue(Files.readString(work.resolve("app.log")).startsWith("today!!!"));
  }

  private List<String> processesOfTheTest() {
    return ProcessHandle.allProcesses()
        .flatMap(process -> process.info().commandLine().stream())
        .filter(line -> line.contains(folder.toString()) || line.endsWith("sleep 37"))
        .toList();
  }

  @Test
  @Timeout(20)
  void noChildIsLeft() throws InterruptedException {
    String detached =
        "require('child_process').spawn('sleep', ['37'], { stdio: 'ignore', detached: true }).unref();";
    Path script = script(TextFiles.read(CASES.resolve("leaves-a-child.js")) + detached);
    Run.of("explain", script, "--runtime", Run.node(24)).exits(3).says("started");
    // A process that has been killed takes a moment to disappear from the list.
    while (!processesOfTheTest().isEmpty()) {
      Thread.sleep(20);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "appends-every-minute.js",
        "fs.writeFileSync('app.log', ''); fs.writeFileSync('beat.log', ''); for (;;);"
      })
  @Timeout(60)
  void killingTheJvmLeavesNoChangeAndNoProcess(String code) throws Exception {
    Map<Path, String> before = files();
    Path temporary = Files.createDirectory(folder.resolve("tmp"));
    Path script = script(code.endsWith(".js") ? TextFiles.read(CASES.resolve(code)) : code);
    ProcessBuilder builder = Run.jvm(folder, "explain", script, "--runtime", Run.node(24));
    builder.command().add(1, "-Djava.io.tmpdir=" + temporary);
    Process jvm = builder.start();
    while (!Files.exists(work.resolve("beat.log"))) {
      Thread.sleep(20);
    }
    jvm.destroyForcibly().waitFor();
    while (!processesOfTheTest().isEmpty()) {
      Thread.sleep(20);
    }
    assertEquals(before, files());
    assertArrayEquals(new String[0], temporary.toFile().list());
  }

  @Test
  void aReportOverwritesNeitherAnInputNorAnyOtherFileOfTheUsers() throws IOException {
    Path script = script(RACE);
    String text = Files.readString(script);
    Run.of("explain", script, "--report", script).isRefusedWith("an input of this command");
    Run.of("check", "--report", script).isRefusedWith("not a report");
    assertEquals(text, Files.readString(script));
  }
}
