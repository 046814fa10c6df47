package dev.loopspec.internal.recorder.flaky;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BinaryOperator;

/**
 * Works out from a run's log what each place could race with, by looking at what else was under way
 * at the time. A {@link Place} is one execution of a call that a slow machine could delay.
 */
final class Overlaps {
  /** What a place could race with. The likeliest cause of a flaky test comes first. */
  enum Rival {
    /** A timer was running, and could expire during a delay at the place. */
    TIMER,
    /** The place reads a clock, and the program may compare that time with a deadline. */
    CLOCK,
    /** Other I/O was under way, and could overtake the delayed call. */
    OTHER_WORK,
    /**
     * Nothing else was under way. A delay here matters only if the test reads a clock, or together
     * with another delay.
     */
    NONE
  }

  /**
   * A timer longer than this is most likely a safety timeout, which no realistic delay would
   * exceed.
   */
  private static final long LONGEST_DEADLINE_MS = 2000;

  private final Map<Integer, Rival> rivals = new HashMap<>();
  private final Set<Integer> runningTimers = new HashSet<>();

  /**
   * The requests that are under way. Each is keyed by the place of its completion, and the value
   * lists the places of its start and its completion.
   */
  private final Map<Integer, List<Integer>> requests = new HashMap<>();

  private final List<Integer> placesOfRequest = new ArrayList<>();

  /** The latest place on a socket. Its data may still be in flight when a timer is set. */
  private OptionalInt lastOnSocket = OptionalInt.empty();

  private boolean hasOtherWork;

  void reached(Place place) {
    boolean isDeadline = place.timerMs() > 0 && place.timerMs() <= LONGEST_DEADLINE_MS;
    boolean isRequest = place.isStart() || place.how() == Place.How.COMPLETION;
    // The log does not say when a socket or a process finishes, so it counts as under way until the
    // test ends.
    hasOtherWork |= place.how() == Place.How.SOCKET || place.how() == Place.How.PROCESS;
    Rival others =
        isDeadline || !runningTimers.isEmpty()
            ? Rival.TIMER
            : hasOtherWork || !requests.isEmpty() ? Rival.OTHER_WORK : Rival.NONE;
    if (place.readsClock()) {
      rivals.put(place.id(), Rival.CLOCK);
    } else {
      // At a timer or an immediate, a delay blocks the whole thread. That delays all work equally,
      // so it rarely changes the order unless a timer is running.
      rivals.put(place.id(), place.timerMs() >= 0 && others != Rival.TIMER ? Rival.NONE : others);
      requestsOverlap(others);
    }
    if (isDeadline && place.how() == Place.How.STALL_WHEN_DUE) {
      runningTimers.add(place.id());
      lastOnSocket.ifPresent(id -> rivals.put(id, Rival.TIMER));
    }
    if (place.how() == Place.How.SOCKET) {
      lastOnSocket = OptionalInt.of(place.id());
    }
    if (isRequest) {
      placesOfRequest.add(place.id());
    }
    if (place.how() == Place.How.COMPLETION) {
      requests.put(place.id(), List.copyOf(placesOfRequest));
      placesOfRequest.clear();
    }
  }

  private void requestsOverlap(Rival rival) {
    requests.values().stream()
        .flatMap(List::stream)
        .forEach(id -> rivals.merge(id, rival, BinaryOperator.minBy(Comparator.naturalOrder())));
  }

  /** Called when a request has completed, or a timer has fired. */
  void done(int place) {
    requests.remove(place);
    runningTimers.remove(place);
  }

  /**
   * Called when a test ends. Any request that is still under way races with the end of the test.
   */
  void testEnded(boolean isTheLastRunning) {
    requestsOverlap(Rival.OTHER_WORK);
    if (isTheLastRunning) {
      requests.clear();
      runningTimers.clear();
      hasOtherWork = false;
      lastOnSocket = OptionalInt.empty();
    }
  }

  Rival rivalOf(Place place) {
    return rivals.getOrDefault(place.id(), Rival.OTHER_WORK);
  }
}
