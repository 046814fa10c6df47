package dev.loopspec.internal.recorder.flaky;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;

/**
 * Chooses the delays to try on one test. An experiment is the set of delays for one run of the
 * test. Each delay is put at a {@link Place}, which is one execution of a call that a slow machine
 * could delay.
 *
 * <p>A few lengths of delay are used in turn. A long delay pushes an event past a deadline, and a
 * short delay lets other events overtake it. For each length we make several passes, where a pass
 * tries that length on one place after another.
 */
final class Experiments {
  /** A delay of this length is enough for several other requests to overtake the delayed one. */
  private static final long SHORT_MS = 10;

  private static final long MEDIUM_MS = 100;
  private static final int PASSES = 4;
  private static final int LEAST_EXPERIMENTS = 100;

  /**
   * Delaying both sides of a race can hide the race, so one experiment picks at most a quarter of
   * the places, rounded up. The second delay of a pair (see below) comes on top of that.
   */
  private static final int SHARE = 4;

  /**
   * After the first pass, a short delay is usually paired with a second delay at a later place. One
   * short delay in this many is left unpaired.
   */
  private static final int SINGLE_DELAY_ODDS = 4;

  /** The first executions of a call are the likeliest to matter. */
  private static final int EARLY_EXECUTIONS = 3;

  /** The second delay of a pair is put at most this many places after the first. */
  private static final int REACH = 20;

  /**
   * One length of delay, with the places that have not yet been given that delay in the current
   * pass.
   */
  private static final class Size {
    final long ms;
    final Deque<Place> waiting = new ArrayDeque<>();
    int passes;
    int experiments;

    Size(long ms) {
      this.ms = ms;
    }

    boolean isShort() {
      return ms < MEDIUM_MS / 2;
    }
  }

  final TestId test;

  /** The test's places, in the order in which the test reached them. */
  private final List<Place> places = new ArrayList<>();

  private final Map<Integer, Overlaps.Rival> rivals = new HashMap<>();
  private final List<Size> sizes = new ArrayList<>();
  private final long durationMs;
  private final long mostMs;
  private final Random random;

  /**
   * Prepares the experiments for a test that takes {@code durationMs}, and whose delays may add up
   * to {@code mostMs}.
   */
  Experiments(TestId test, long durationMs, long mostMs, Random random) {
    this.test = test;
    this.durationMs = durationMs;
    this.mostMs = mostMs;
    this.random = random;
  }

  /** Adds a place. It may be one that the test reaches only when something else is delayed. */
  void add(Place place, Overlaps.Rival rival) {
    if (rivals.putIfAbsent(place.id(), rival) == null) {
      places.add(place);
      sizes.stream()
          .filter(size -> size.passes > 0 && rival != Overlaps.Rival.NONE)
          .forEach(size -> size.waiting.add(place));
    }
  }

  int count() {
    return sizes.stream().mapToInt(size -> size.experiments).sum();
  }

  /**
   * Whether the test has a timer that is short enough to expire during a delay. Most flaky tests
   * fail because of such a timer.
   */
  boolean hasDeadline() {
    return timersMs().anyMatch(ms -> ms <= mostMs);
  }

  private LongStream timersMs() {
    return places.stream()
        .filter(place -> place.how() == Place.How.STALL_AFTER)
        .mapToLong(Place::timerMs);
  }

  /**
   * Whether enough experiments have been made. A test with few places needs only a few. But if
   * other tests run at the same time, their delays combine with this test's delays, so more
   * experiments are needed.
   */
  boolean isExhausted(boolean runsBesideOthers) {
    long least =
        runsBesideOthers
            ? LEAST_EXPERIMENTS
            : Math.min(LEAST_EXPERIMENTS, (long) places.size() * places.size());
    return count() >= least
        && !sizes.isEmpty()
        && sizes.stream().allMatch(size -> size.passes > PASSES);
  }

  /**
   * Chooses lengths that can push an event past one of the test's timers, or past the rest of the
   * test.
   */
  private void chooseSizes() {
    long longestTimerMs = timersMs().filter(ms -> ms <= mostMs).max().orElse(0);
    long pastEverythingMs = durationMs * 5 / 4 + SHORT_MS;
    boolean hasHiddenDeadlines =
        places.stream().anyMatch(Place::readsClock) || timersMs().anyMatch(ms -> ms > mostMs);
    LongStream wanted =
        LongStream.of(
            longestTimerMs * 5 / 4 + SHORT_MS,
            pastEverythingMs,
            SHORT_MS,
            hasHiddenDeadlines || pastEverythingMs > MEDIUM_MS ? MEDIUM_MS : SHORT_MS,
            hasHiddenDeadlines ? mostMs : SHORT_MS);
    wanted
        .map(ms -> Math.min(ms, mostMs))
        .forEach(
            ms -> {
              if (sizes.stream().noneMatch(size -> size.ms >= ms && size.ms < 3 * ms / 2)) {
                sizes.add(new Size(ms));
              }
            });
  }

  /** The delays of the next experiment. */
  List<Delay> next() {
    if (sizes.isEmpty()) {
      chooseSizes();
    }
    // With a short length, one run can delay many places before it reaches mostMs. So the short
    // lengths are chosen twice as often as the long ones.
    Size size =
        Collections.min(
            sizes, Comparator.comparingInt(one -> one.experiments * (one.isShort() ? 1 : 2)));
    size.experiments++;
    if (size.waiting.isEmpty()) {
      beginPass(size);
    }
    Map<Integer, Delay> delays = new LinkedHashMap<>();
    // Within one experiment, each short delay is twice as long as the previous one, so that it
    // outlasts all the earlier delays together.
    int growth = size.isShort() ? 2 : 1;
    long ms = size.ms;
    for (int count = (places.size() + SHARE - 1) / SHARE;
        count > 0 && !size.waiting.isEmpty() && leftMs(delays) >= ms;
        count--) {
      Place place = size.waiting.remove();
      addDelay(place, ms, delays);
      ms *= growth;
      // Some tests fail only if the delayed event lands between two of their later steps. A second
      // delay, at a later place, widens the gap between those steps.
      int next = places.indexOf(place) + 1;
      if (size.isShort()
          && size.passes > 1
          && next < places.size()
          && leftMs(delays) >= ms
          && random.nextInt(SINGLE_DELAY_ODDS) > 0) {
        addDelay(
            places.get(next + random.nextInt(Math.min(REACH, places.size() - next))), ms, delays);
        ms *= growth;
      }
    }
    return List.copyOf(delays.values());
  }

  private long leftMs(Map<Integer, Delay> delays) {
    return mostMs - Delay.totalMs(List.copyOf(delays.values()));
  }

  /**
   * Adds a delay of {@code leastMs} plus a random amount. If two concurrent tests each have a
   * delayed request, the random amount lets either request finish last.
   */
  private void addDelay(Place place, long leastMs, Map<Integer, Delay> delays) {
    delays.putIfAbsent(
        place.id(),
        new Delay(
            place.id(), Math.min(leftMs(delays), leastMs + random.nextLong(2 * SHORT_MS)), 0));
  }

  /**
   * Starts a new pass through the places. Short delays skip the places that have nothing to race
   * with, except in every fourth pass.
   */
  private void beginPass(Size size) {
    List<Place> order = new ArrayList<>(places);
    Collections.shuffle(order, random);
    if (size.passes++ == 0) {
      order.sort(
          Comparator.comparing(this::rivalOf)
              .thenComparingInt(place -> Math.min(place.execution(), EARLY_EXECUTIONS)));
      // Try slow I/O first. If both slow I/O and a blocked thread can make the test miss a
      // deadline, slow I/O is the more useful cause to report.
      order.stream()
          .filter(place -> !place.isStall() && rivalOf(place) == Overlaps.Rival.TIMER)
          .findFirst()
          .ifPresent(io -> Collections.swap(order, 0, order.indexOf(io)));
    }
    if (size.isShort()
        && size.passes % PASSES != 0
        && places.stream().anyMatch(place -> rivalOf(place) != Overlaps.Rival.NONE)) {
      order.removeIf(place -> rivalOf(place) == Overlaps.Rival.NONE);
    }
    size.waiting.addAll(order);
  }

  private Overlaps.Rival rivalOf(Place place) {
    return requireNonNull(rivals.get(place.id()));
  }
}
