package dev.loopspec.internal.recorder.flaky;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class TestRunTest {
  @Test
  void aDelayThatHasWaitedForItsEventIsAsLongAsThatWait() throws IOException {
    TestRun run = new TestRun();
    ObjectMapper mapper = new ObjectMapper();
    run.read(mapper.readTree("{\"applied\": 1}"));
    run.read(mapper.readTree("{\"done\": 9, \"stillHeld\": [{\"id\": 1, \"ms\": 100}]}"));
    assertEquals(
        List.of(new Delay(1, 100, 9)),
        run.withTheirOrder(List.of(new Delay(1, 10, 0), new Delay(2, 10, 0))));
  }
}
