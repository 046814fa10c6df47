package dev.loopspec.internal.recorder.flaky;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The order of the events in one run of the tests, so that a failing run can be compared with a
 * passing run. An event is identified by the id of its {@link Place}, which is one execution of a
 * call that could be delayed.
 */
final class EventOrder {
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
    if (place.isStart()) {
      lastStart = place.id();
      happened(place.id());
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
   * Returns the event at which the program sees the result of this place. For the start of a
   * request, that is the request's completion. For any other place, it is the place itself.
   */
  int callbackOf(int place) {
    return completions.getOrDefault(place, place);
  }

  /** Returns the events that happened while the test ran. */
  List<Integer> during(TestId test) {
    return eventsFrom(begins.getOrDefault(test, 0), test);
  }

  /** Returns the events from the beginning of the run to the end of the test. */
  List<Integer> upToTheEndOf(TestId test) {
    return eventsFrom(0, test);
  }

  private List<Integer> eventsFrom(int firstIndex, TestId test) {
    return IntStream.range(firstIndex, ends.getOrDefault(test, events.size()))
        .filter(index -> latestIndex.getOrDefault(events.get(index), -1) == index)
        .mapToObj(events::get)
        .toList();
  }
}
