package dev.loopspec.reference.promise;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

class PromiseOrdersTest {
  @Test
  void everyProgramGivesTheOrderRecordedFromNode() throws IOException {
    List<String> recorded;
    try (InputStream file = getClass().getResourceAsStream("orders.txt")) {
      recorded = new String(file.readAllBytes(), StandardCharsets.UTF_8).lines().skip(1).toList();
    }
    assertFalse(recorded.isEmpty());
    for (String line : recorded) {
      String program = line.substring(0, line.indexOf(" => "));
      assertEquals(line, program + " => " + PromiseProgram.orderOf(program));
    }
  }
}
