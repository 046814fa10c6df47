package dev.loopspec.internal.harness.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopspec.internal.harness.Watchdog;
import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Event;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TranscriptTest {
  private static final Scenario THROWS =
      Scenario.of(Callback.of(Kind.MAIN, Step.of(Step.Op.SCHEDULE, 1)), Callback.of(Kind.ERROR));

  private static Trace traceAfter(Throwable error, String... lines) {
    Transcript transcript = new Transcript(THROWS);
    List.of(lines).forEach(transcript::add);
    return transcript.observe(Watchdog.Result.ENDED, Optional.ofNullable(error)).trace();
  }

  @Test
  void timesAddUpOverLinesAndMayStepBack() {
    Trace trace =
        traceAfter(
            null,
            "@loopspec B,0,5000000000,0,i,70",
            "other output",
            "@loopspec ",
            "@loopspec S,1,-20,30,E,0,45,0");
    assertEquals(
        List.of(
            Event.at(Event.Type.BEGIN, 0, 5_000_000_000L),
            new Event(Event.Type.SCHEDULE, 1, 4_999_999_980L, 5_000_000_010L),
            Event.at(Event.Type.END, 0, 5_000_000_025L)),
        trace.events());
    assertEquals(70, trace.waitingCpuNanos());
  }

  @Test
  void onlyTheScenariosOwnErrorIsAnOrdinaryEnd() {
    String threw = "@loopspec B,0,1,0,S,1,1,0,E,0,1,0";
    assertEquals(
        Trace.Ending.ENDED,
        traceAfter(new BadStatusException(1, "Error: " + Chatter.OWN_ERROR), threw).ending());
    assertEquals(Trace.Ending.ENDED, traceAfter(new BadStatusException(1, ""), threw).ending());
    assertEquals(
        Trace.Ending.FAILED,
        traceAfter(new BadStatusException(1, ""), "@loopspec B,0,1,0").ending());
    assertEquals(Trace.Ending.FAILED, traceAfter(new BadStatusException(139, ""), threw).ending());
    assertEquals(Trace.Ending.FAILED, traceAfter(null, "@loopspec B,0,1,0,f").ending());
  }

  @Test
  void halfALineIsReadOnceItIsWhole(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("events");
    Files.writeString(file, "from an earlier scenario\n");
    List<String> lines = new ArrayList<>();
    try (GrowingFile growing = new GrowingFile(file)) {
      for (String piece : List.of("one\ntw", "o\n")) {
        Files.writeString(file, piece, java.nio.file.StandardOpenOption.APPEND);
        growing.readNewLines(lines::add);
      }
    }
    assertEquals(List.of("one", "two"), lines);
  }
}
