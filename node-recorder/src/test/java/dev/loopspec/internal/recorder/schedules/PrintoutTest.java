package dev.loopspec.internal.recorder.schedules;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class PrintoutTest {
  private static List<String> essenceOf(String text) {
    return Printout.texts(Printout.essence(Printout.linesOf(text)));
  }

  @Test
  void aCrashIsComparedWithoutItsPathsAndVersion() {
    String crash =
        """
        before
        /somewhere/script.js:2
        throw new Error('boom');
        ^

        Error: boom
            at Object.<anonymous> (/somewhere/script.js:2:7)

        Node.js v24.1.0
        """;
    assertEquals(List.of("before", "Error: boom"), essenceOf(crash));
  }

  @Test
  void aLineThatOnlyBeginsLikeAFrameCounts() {
    assertEquals(List.of("    at noon"), essenceOf("    at noon\n    at noon (a.js:1:2)"));
  }

  @Test
  void coloursAndProcessIdsDoNotCount() {
    assertEquals(
        List.of("42", "(node) Warning: x"),
        essenceOf("\u001b[33m42\u001b[39m \r\n(node:123) Warning: x"));
  }
}
