package dev.loopspec.internal.recorder.flaky;

import dev.loopspec.internal.reference.story.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The order of the events in one run of the tests, so that a failing run can be compared with a
 * passing run. An event is identified by the id of its {@link Place}, which is one execution of a
 * call that could be delayed.
 */
final class EventOrder {
  /** The key of the operation that stands for the end of a test. No place has this id. */
  private static final int END_OF_TEST = 0;

  /** The place ids of the events, in the order in which they were logged. */
  private final List<Integer> events = new ArrayList<>();

  /** For each test, how many events came before its beginning, and before its end. */
  private final Map<TestId, Integer> begins = new HashMap<>();

  private final Map<TestId, Integer> ends = new HashMap<>();

  /** Maps the place where a request starts to the place where it completes. */
  private final Map<Integer, Integer> completions = new HashMap<>();

  private final Map<Integer, Integer> latestIndex = new HashMap<>();
  private int lastStart;

  void reached(Place place) {
    if (place.how() == Place.How.START) {
      lastStart = place.id();
    } else if (place.how() == Place.How.COMPLETION) {
      completions.putIfAbsent(lastStart, place.id());
    } else if (!place.isStall() || place.readsClock()) {
      happened(place.id());
    }
  }

  /**
   * Records an event. A delayed event is recorded twice: when it really happens, and when its delay
   * ends. Only the second time counts, because the program sees the event only then.
   */
  void happened(int place) {
    latestIndex.put(place, events.size());
    events.add(place);
  }

  /** Removes an event that a delay is holding back, because the program has not seen it yet. */
  void heldBack(int place) {
    latestIndex.remove(place);
  }

  void testBegan(TestId test) {
    begins.put(test, events.size());
  }

  void testEnded(TestId test) {
    ends.put(test, events.size());
  }

  /**
   * Returns the key of the operation that is late if this place is delayed. For the start of a
   * request, that operation is the request's completion.
   */
  long keyOf(int place) {
    return completions.getOrDefault(place, place);
  }

  /**
   * Returns the events that came from the test's file while the test ran, and then the end of the
   * test.
   */
  List<Operation> during(TestId test, Map<Integer, Place> places) {
    Stream<Operation> operations =
        IntStream.range(begins.getOrDefault(test, 0), ends.getOrDefault(test, events.size()))
            .filter(index -> latestIndex.getOrDefault(events.get(index), -1) == index)
            .boxed()
            .flatMap(index -> Stream.ofNullable(places.get(events.get(index))))
            .filter(place -> place.how() != Place.How.START)
            .filter(place -> test.file().isEmpty() || place.test().file().equals(test.file()))
            .map(EventOrder::operationOf);
    return Stream.concat(operations, Stream.of(Operation.named(END_OF_TEST, "the end of the test")))
        .toList();
  }

  private static Operation operationOf(Place place) {
    String part =
        switch (place.how()) {
          case START, COMPLETION -> "the completion of the";
          case SOCKET -> "the data after the";
          case PROCESS -> "the start of the";
          case STALL_WHEN_DUE -> "the callback of the";
          case STALL_BEFORE, STALL_AFTER -> "the call of";
        };
    return new Operation(
        place.id(),
        new Operation.Call(
            place.id(),
            place.what(),
            place.library().or(place::user),
            place.library().flatMap(any -> place.user())),
        part,
        false,
        "");
  }
}
