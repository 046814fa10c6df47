package dev.loopspec.internal.recorder.flaky;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loopspec.internal.recorder.schedules.Printout;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What one run of a test command has logged, and how it ended. */
final class TestRun {
  /** Why a run is over. */
  enum End {
    EXITED,
    /** The run was killed, because it had stopped doing anything or took far too long. */
    HUNG,
    /**
     * The run was killed, because the search had no time left. That says nothing about the test.
     */
    CUT_SHORT
  }

  private static final int LINES_OF_OUTPUT = 6;
  private static final Pattern ERROR = Pattern.compile("^\\W*(\\w*Error\\b|not ok\\b)");

  final Map<Integer, Place> places = new LinkedHashMap<>();
  final Overlaps overlaps = new Overlaps();
  final EventOrder order = new EventOrder();
  final Map<TestId, Long> durationsMs = new LinkedHashMap<>();

  /** The tests that have failed, each with its message. */
  final Map<TestId, String> failures = new LinkedHashMap<>();

  /** The files whose tests run concurrently. */
  final Set<String> concurrentFiles = new HashSet<>();

  /** The Node processes that the command has started. */
  final Set<Long> pids = new HashSet<>();

  /**
   * The child processes that we suspended with SIGSTOP to delay them, and whose parents ended
   * before resuming them.
   */
  final Set<Long> stoppedPids = new HashSet<>();

  /**
   * The delays that were applied, keyed by the id of the delayed call. Here {@code until} is the
   * last request or timer that finished during the delay, and {@code ms} is how long after the
   * start of the delay it finished.
   */
  private final Map<Integer, Delay> applied = new HashMap<>();

  private final Set<TestId> unfinished = new LinkedHashSet<>();
  private boolean hasExcusedTimeout;
  End end = End.EXITED;
  int status;
  Duration took = Duration.ZERO;

  /** The longest time for which the run logged nothing. */
  Duration longestSilence = Duration.ZERO;

  /** Takes in one line of the log. */
  void read(JsonNode event) {
    if (event.has("place")) {
      Place place = Place.of(event);
      places.putIfAbsent(place.id(), place);
      if (!event.has("isLoggedLate")) {
        overlaps.reached(place);
        order.reached(place);
      }
    } else if (event.has("begin")) {
      began(TestId.of(event.path("begin")));
    } else if (event.has("end")) {
      TestId test = TestId.of(event.path("end"));
      unfinished.remove(test);
      order.testEnded(test);
      overlaps.testEnded(unfinished.isEmpty());
      durationsMs.put(test, event.path("ms").asLong());
      hasExcusedTimeout |= event.path("isExcused").asBoolean();
      if (event.has("failure")) {
        failures.putIfAbsent(test, Printout.withoutColours(event.path("failure").asText()).strip());
      }
    } else if (event.has("applied")) {
      applied.computeIfAbsent(event.path("applied").asInt(), id -> new Delay(id, 0, 0));
      order.heldBack(event.path("applied").asInt());
    } else if (event.has("released")) {
      order.happened(event.path("released").asInt());
    } else if (event.has("done")) {
      order.happened(event.path("done").asInt());
      overlaps.done(event.path("done").asInt());
      for (JsonNode held : event.path("stillHeld")) {
        int id = held.path("id").asInt();
        applied.put(id, new Delay(id, held.path("ms").asLong(), event.path("done").asInt()));
      }
    } else if (event.has("stopped")) {
      stoppedPids.add(event.path("stopped").asLong());
    } else if (event.has("resumed")) {
      stoppedPids.remove(event.path("resumed").asLong());
    } else if (event.has("pid")) {
      pids.add(event.path("pid").asLong());
    }
    event
        .path("mapped")
        .forEach(id -> places.computeIfPresent(id.asInt(), (key, known) -> known.mappedBy(event)));
    event.path("withdrawn").forEach(id -> places.remove(id.asInt()));
  }

  private void began(TestId test) {
    if (unfinished.stream()
        .anyMatch(
            other ->
                other.file().equals(test.file())
                    && !test.name().startsWith(other.name() + " > "))) {
      concurrentFiles.add(test.file());
    }
    unfinished.add(test);
    order.testBegan(test);
    // If the runner retries a test, the last attempt counts.
    failures.remove(test);
  }

  /** Blames a hang or a crash on the tests that were running, or else on the whole command. */
  void ended(End how, int exitStatus, Duration time, String output) {
    end = how;
    status = exitStatus;
    took = time;
    Set<TestId> blamed =
        unfinished.isEmpty() && failures.isEmpty() ? Set.of(TestId.COMMAND) : unfinished;
    if (how == End.HUNG) {
      blamed.forEach(test -> failures.putIfAbsent(test, "It never finishes."));
    } else if (how == End.EXITED && status != 0 && !hasExcusedTimeout) {
      blamed.forEach(
          test ->
              failures.putIfAbsent(
                  test,
                  ("The command ends with status " + status + ".\n" + gistOf(output)).strip()));
    }
  }

  /**
   * Returns a few lines of the output, starting at the first error. If there is no error, returns
   * the last few lines.
   */
  private static String gistOf(String output) {
    List<String> lines =
        Printout.withoutColours(output)
            .lines()
            .filter(line -> !line.isBlank() && !line.matches("\\s+at .*|Node\\.js v.*"))
            .toList();
    int from =
        IntStream.range(0, lines.size())
            .filter(index -> ERROR.matcher(lines.get(index)).find())
            .findFirst()
            .orElse(Math.max(0, lines.size() - LINES_OF_OUTPUT));
    return lines.stream().skip(from).limit(LINES_OF_OUTPUT).collect(Collectors.joining("\n"));
  }

  /** Returns those of the given delays that were applied, because this run reached their calls. */
  List<Delay> appliedOf(List<Delay> delays) {
    return delays.stream().filter(delay -> applied.containsKey(delay.place())).toList();
  }

  /**
   * Returns the applied delays, adjusted so that they reproduce this run's order of events. Each
   * delay is made to wait for the last request or timer that finished during it in this run. The
   * delay is also made at least as long as that wait was.
   */
  List<Delay> withTheirOrder(List<Delay> delays) {
    return appliedOf(delays).stream()
        .map(
            delay -> {
              Delay seen = requireNonNull(applied.get(delay.place()));
              return new Delay(delay.place(), Math.max(delay.ms(), seen.ms()), seen.until());
            })
        .toList();
  }
}
