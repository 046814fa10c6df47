package dev.loopspec.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A replay either runs the order that its argument describes, or says why it cannot. */
@Tag("node")
class ReplayTest {
  private static final String RACE =
      "setTimeout(console.log, 0, 'timeout');\nsetImmediate(console.log, 'immediate');\n";

  @TempDir Path folder;

  private String textFor(Path script) {
    return Run.of("explain", script, "--runtime", Run.node(24), "--json")
        .json()
        .path("outputs")
        .findValues("replay")
        .get(0)
        .asText();
  }

  private Run replay(Path script, int major, String text) {
    return Run.inJvm(
        folder, process -> {}, "explain", script, "--runtime", Run.node(major), "--replay", text);
  }

  @Test
  void aTextThatDoesNotFitIsRefusedWithTheReason() {
    Path script = Run.write(folder.resolve("a.js"), "require('./b.js');");
    Path module = Run.write(folder.resolve("b.js"), RACE);
    String text = textFor(script);
    replay(script, 24, text).exits(0).says("timeout");
    replay(script, 24, text.substring(1)).isRefusedWith("mistyped");
    replay(script, 22, text).isRefusedWith("is for Node 24.");

    Run.write(module, "setImmediate(console.log, 'immediate');");
    assertTrue(replay(script, 24, text).exits(2).err().contains("proves nothing"));
    Run.write(script, RACE);
    replay(script, 24, text).isRefusedWith("has been edited");
  }

  @Test
  void randomIdsAndStandardInputComeAgain() {
    Path script =
        Run.write(
            folder.resolve("a.js"),
            "const { randomUUID, randomInt } = require('crypto'); console.log(randomUUID(), randomInt(1e6), String(require('fs').readFileSync(0)));");
    Consumer<ProcessBuilder> input =
        process -> process.redirectInput(Run.write(folder.resolve("in.txt"), "Ada").toFile());
    JsonNode first =
        Run.inJvm(folder, input, "explain", script, "--runtime", Run.node(24), "--json")
            .exits(3)
            .json()
            .path("outputs")
            .findParents("replay")
            .get(0);
    Run again =
        Run.inJvm(
            folder,
            input,
            "explain",
            script,
            "--runtime",
            Run.node(24),
            "--replay",
            first.path("replay").asText());
    assertEquals(first.path("lines").get(0).asText(), again.exits(0).says(" Ada").out().strip());
  }
}
