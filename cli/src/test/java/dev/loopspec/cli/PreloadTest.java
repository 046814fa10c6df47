package dev.loopspec.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the tests of the preloaded scripts, which are written for Node's own test runner. */
@Tag("node")
class PreloadTest {
  @ParameterizedTest
  @ValueSource(ints = {20, 22, 24, 26})
  void theyPass(int major) throws Exception {
    Process process =
        new ProcessBuilder(
                Run.node(major),
                Run.ROOT.resolve("node-recorder/src/test/js/preload.test.cjs").toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertEquals(0, process.waitFor(), output);
  }
}
