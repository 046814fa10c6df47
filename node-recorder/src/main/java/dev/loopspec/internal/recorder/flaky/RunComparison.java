package dev.loopspec.internal.recorder.flaky;

import static java.util.function.Predicate.not;

import dev.loopspec.internal.reference.story.Operation;
import dev.loopspec.internal.reference.story.Story;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Compares a passing run of a test with a failing run, to find two events whose order the injected
 * delays reversed.
 */
record RunComparison(TestId test, TestRun passing, TestRun failing) {
  /** The last operation of each run. It has the key 0, which is never the id of a place. */
  private static final Operation END_OF_TEST = Operation.named(0, "the end of the test");

  /**
   * Returns the race that the delays at these places caused, or empty if they reversed no events.
   *
   * <p>Delayed starts of requests are considered first. If a request starts late, two requests can
   * access a file in the wrong order while their callbacks still run in the usual order.
   */
  Optional<Story> story(List<Place> delayed) {
    return Stream.concat(
            delayed.stream().filter(Place::isStart).map(this::ofLateStart),
            delayed.stream().map(place -> place.isStall() ? ofStall() : ofLateCallback(place)))
        .flatMap(Optional::stream)
        .findFirst();
  }

  private Optional<Story> ofLateStart(Place place) {
    return ofLate(place.id(), any -> true);
  }

  private Optional<Story> ofLateCallback(Place place) {
    return ofLate(failing.order.callbackOf(place.id()), not(Place::isStart));
  }

  /**
   * Compares the runs from their beginning, because in the passing run the delayed event may happen
   * before the test begins. An example is a request that an earlier test made.
   */
  private Optional<Story> ofLate(int event, Predicate<Place> isShown) {
    return Story.ofLate(
        event,
        operationsOf(passing, passing.order.upToTheEndOf(test), isShown),
        operationsOf(failing, failing.order.upToTheEndOf(test), isShown));
  }

  /** A stall makes no particular event late, so we use the first difference between the runs. */
  private Optional<Story> ofStall() {
    Predicate<Place> isShown = not(Place::isStart);
    return Story.atFirstDifference(
            operationsOf(passing, passing.order.during(test), isShown),
            operationsOf(failing, failing.order.during(test), isShown))
        .filter(Story::isSwap);
  }

  /** Describes the events that came from the test's file, and adds the end of the test. */
  private List<Operation> operationsOf(
      TestRun run, List<Integer> events, Predicate<Place> isShown) {
    Stream<Operation> operations =
        events.stream()
            .flatMap(event -> Stream.ofNullable(run.places.get(event)))
            .filter(isShown)
            .filter(place -> test.file().isEmpty() || place.test().file().equals(test.file()))
            .map(place -> operationOf(place, run.order.callbackOf(place.id())));
    return Stream.concat(operations, Stream.of(END_OF_TEST)).toList();
  }

  /** The start and the completion of a request share a {@code callId}, as parts of one call. */
  private static Operation operationOf(Place place, int callId) {
    String part =
        switch (place.how()) {
          case START, PROCESS -> "the start of the";
          case COMPLETION -> "the completion of the";
          case SOCKET -> "the data after the";
          case STALL_WHEN_DUE -> "the callback of the";
          case STALL_BEFORE, STALL_AFTER -> "the call of";
        };
    return new Operation(
        place.id(),
        new Operation.Call(
            callId,
            place.what(),
            place.library().or(place::user),
            place.library().flatMap(any -> place.user())),
        part,
        false,
        "");
  }
}
