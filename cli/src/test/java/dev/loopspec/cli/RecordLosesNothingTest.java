package dev.loopspec.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.internal.fixtures.FixtureFolder;
import dev.loopspec.internal.fixtures.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests which files {@code record} may write, and which it may replace. */
@Tag("node")
class RecordLosesNothingTest {
  @TempDir Path folder;

  private Path file(String name, String text) {
    return Run.write(folder.resolve(name), text);
  }

  private Run record(Path file, Object... options) {
    return Run.of(
        Stream.concat(Stream.of("record", file, "--runtime", Run.node(24)), Stream.of(options))
            .toArray());
  }

  private List<List<String>> orders(String fixture) {
    return FixtureFolder.readOne("", folder.resolve(fixture)).fixture().variants().get(0).orders();
  }

  @Test
  void anotherScriptsFixtureIsReplacedOnlyOnRequest() throws IOException {
    Path out = folder.resolve("out");
    Path second = file("b/bug.js", "console.log('b');");
    record(file("a/bug.js", "console.log('a');"), "--out", out).exits(0);
    record(second, "--out", out).isRefusedWith("was recorded from another script");
    Files.delete(out.resolve("bug.js"));
    record(second, "--out", out).isRefusedWith("was recorded from another script");
    assertEquals(List.of(List.of("a")), orders("out/bug.json"));
    record(second, "--out", out, "--replace").exits(0);
    assertEquals(List.of(List.of("b")), orders("out/bug.json"));
    record(file("out/bug.js", "console.log('edited');"), "--out", out)
        .exits(0)
        .says("recorded again");
  }

  @Test
  void aScenarioOrOtherDataIsNeverReplaced() {
    String scenario =
        "{\"format\":1,\"variants\":[{\"scenario\":{\"callbacks\":[{\"id\":0,\"kind\":\"main\",\"runs\":[[]]}]}}]}";
    Path saved = file("x.json", scenario);
    record(file("x.js", "console.log(1);"), "--replace")
        .isRefusedWith("was not recorded from a script");
    assertEquals(scenario, TextFiles.read(saved));
    file("out/x.js", "console.log(2);");
    record(saved, "--out", folder.resolve("out")).isRefusedWith("the fixture of a different file");
    Path data = file("data.json", "{\"mine\": true}");
    record(file("data.js", "console.log(1);")).isRefusedWith("not a loopspec fixture");
    assertEquals("{\"mine\": true}", TextFiles.read(data));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      value = {
        "a.js # setTimeot(() => {}, 1); # line 1: ReferenceError: setTimeot is not defined",
        "a.mjs # require('fs'); # line 1: ReferenceError: require is not defined",
        "a.js # console.log('a'); setImmediate(() => null.x); # line 1: TypeError",
        "a.js # (async () => { await 0; new Nothing(); })(); # line 1: ReferenceError",
        "a.js # require('fs').readFile('/no/such', (error) => { throw error; }); # ENOENT",
        "a.js # process.on('exit', () => typo()); # line 1: ReferenceError"
      })
  void aCrashByMistakeIsShown(String name, String script, String error) {
    record(file(name, script)).isRefusedWith(error);
    assertFalse(Files.exists(folder.resolve("a.json")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      value = {
        "a b.js # setImmediate(() => { throw new TypeError('meant'); });",
        "a b.mjs # class Mine extends Error {} setImmediate(() => { throw new Mine(); });",
        "a.js # \uFEFFsetImmediate(() => { throw Error('meant'); });",
        "a.js # Promise.reject('meant');"
      })
  void aCrashOnPurposeIsRecorded(String name, String script) {
    record(file(name, script)).exits(0);
  }

  @Test
  void aScriptStaysTheKindOfModuleThatItWas() {
    String script =
        "Promise.resolve().then(() => console.log('promise')); process.nextTick(() => console.log('tick'));";
    file("modules/package.json", "{\"type\": \"module\"}");
    record(file("modules/a.js", script), "--out", folder.resolve("plain")).exits(0);
    record(file("plain/b.js", script), "--out", folder.resolve("modules/deep")).exits(0);
    record(folder.resolve("plain/a.mjs")).exits(0).says("unchanged");
    record(folder.resolve("modules/deep/b.cjs")).exits(0).says("unchanged");
    assertEquals(List.of(List.of("promise", "tick")), orders("plain/a.json"));
    assertEquals(List.of(List.of("tick", "promise")), orders("modules/deep/b.json"));
  }

  @Test
  void aLinkedFixtureStaysALink() throws IOException {
    record(file("real/a.js", "console.log(1);")).exits(0);
    Path link = Files.createSymbolicLink(folder.resolve("a.json"), folder.resolve("real/a.json"));
    record(file("a.js", "console.log(1);"), "--runtime", Run.node(20)).exits(0).says("updated");
    assertTrue(Files.isSymbolicLink(link));
  }

  @Test
  void aWrapperOfAnotherProcessIsNotRecorded() {
    record(
            file(
                "a.js",
                "require('child_process').spawnSync(process.execPath, ['-p', '1'], { stdio: 'inherit' });"))
        .exits(3)
        .says("child process");
    assertFalse(Files.exists(folder.resolve("a.json")));
  }
}
