package dev.loopspec.engines;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that the globals match Node's in behaviour other than the order of callbacks. */
class GlobalsTest {
  private static List<String> printed(String script) {
    List<String> lines = new ArrayList<>();
    new GraalOnTheLoop().run(script, lines::add);
    return lines;
  }

  @Test
  void aTimerCanBeClearedByItsNumber() {
    assertEquals(
        List.of("kept"),
        printed(
            """
        clearTimeout(+setTimeout(() => console.log('cleared'), 1));
        clearInterval(`${setInterval(() => console.log('cleared'), 1)}`);
        void +setTimeout(() => console.log('kept'), 5);
        """));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"setTimeout", "setInterval", "setImmediate", "process.nextTick", "queueMicrotask"})
  void aBadCallbackIsRefusedAtOnce(String function) {
    assertEquals(
        List.of("TypeError"),
        printed("try { " + function + "('nope'); } catch (error) { console.log(error.name); }"));
  }

  /** The rejection reasons add up to 500 MB, so keeping them would exhaust the heap. */
  @Test
  void reportedRejectionsAreNotKept(@TempDir Path folder) throws Exception {
    Path script =
        Files.writeString(
            folder.resolve("rejections.js"),
            """
        let count = 0;
        process.on('unhandledRejection', () => {});
        (function next() {
          Promise.reject(new Uint8Array(100000));
          if (++count < 5000) setImmediate(next); else console.log('done ' + count);
        })();
        """);
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx200m",
                "-cp",
                System.getProperty("java.class.path"),
                GraalOnTheLoop.class.getName(),
                script.toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertTrue(output.contains("done 5000"), output);
  }
}
