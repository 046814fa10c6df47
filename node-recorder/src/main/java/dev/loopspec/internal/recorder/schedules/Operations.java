package dev.loopspec.internal.recorder.schedules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loopspec.internal.reference.story.Operation;
import dev.loopspec.internal.reference.story.SourceLine;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Reads the list of a run's callbacks and system calls, which story.cjs adds to the run's report.
 */
final class Operations {
  private static final int LONGEST_NOTE = 30;

  private Operations() {}

  /** The operations of a run. Each callback has a note with the first line that it printed. */
  static List<Operation> of(ControlledRun run) {
    NavigableMap<Integer, String> printedByRun = new TreeMap<>();
    run.printout().terminal().stream()
        .filter(line -> line.run() != Integer.MAX_VALUE && !line.text().isBlank())
        .forEach(
            line -> printedByRun.putIfAbsent(line.run(), Printout.withoutColours(line.text())));
    List<JsonNode> entries = run.report().path("operations").valueStream().toList();
    Deque<Operation> operations = new ArrayDeque<>();
    // Read the entries backward, so that we know for each callback where the next one begins.
    // Everything that is printed before then counts as this callback's output, including what its
    // ticks and microtasks print.
    int nextRun = run.report().path("callbacks").asInt();
    for (int index = entries.size() - 1; index >= 0; index--) {
      JsonNode entry = entries.get(index);
      int rank = entry.path("run").asInt(nextRun);
      Optional<String> printed = printedByRun.subMap(rank, nextRun).values().stream().findFirst();
      operations.addFirst(
          new Operation(
              entry.path("key").asLong(),
              callOf(entry.path("call")),
              entry.path("part").asText(),
              !entry.has("run"),
              printed.map(Operations::noteOn).orElse("")));
      nextRun = rank;
    }
    return List.copyOf(operations);
  }

  private static String noteOn(String printed) {
    return "prints '"
        + (printed.length() <= LONGEST_NOTE ? printed : printed.substring(0, LONGEST_NOTE) + "...")
        + "'";
  }

  private static Operation.Call callOf(JsonNode call) {
    return new Operation.Call(
        call.path("id").asLong(),
        call.path("name").asText(),
        lineOf(call.path("at")),
        lineOf(call.path("from")));
  }

  private static Optional<SourceLine> lineOf(JsonNode line) {
    return Optional.of(new SourceLine(line.path("file").asText(), line.path("line").asInt()))
        .filter(any -> line.isObject());
  }
}
