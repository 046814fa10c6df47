package dev.loopspec.internal.recorder.flaky;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;

/**
 * Chooses the delays to try on one test. Each experiment delays a few of its places by about the
 * same amount. Over several experiments every place gets every size of delay that could matter, and
 * then again in other company, since some races need two delays.
 */
final class Experiments {
  /** Enough for one request to overtake several others. */
  private static final long SHORT_MS = 15;

  private static final long MEDIUM_MS = 100;
  private static final int PASSES = 4;
  private static final int LEAST_EXPERIMENTS = 60;

  /**
   * Delaying both sides of a race can hide it, so one experiment delays a third of the places at
   * most.
   */
  private static final int SHARE = 3;

  /** One size of delay, with the places that have yet to get it in the present pass. */
  private static final class Size {
    final long ms;
    final Deque<Place> waiting = new ArrayDeque<>();
    int passes;
    int experiments;

    Size(long ms) {
      this.ms = ms;
    }
  }

  final TestId test;
  private final Map<Integer, Place> places = new LinkedHashMap<>();
  private final List<Size> sizes = new ArrayList<>();
  private final long durationMs;
  private final long mostMs;
  private final Random random;

  /** Prepares for a test that took so long, whose delays may add up to {@code mostMs}. */
  Experiments(TestId test, long durationMs, long mostMs, Random random) {
    this.test = test;
    this.durationMs = durationMs;
    this.mostMs = mostMs;
    this.random = random;
  }

  /** Adds a place, which may be one that only a delay has led to. */
  void add(Place place) {
    if (places.putIfAbsent(place.id(), place) == null) {
      sizes.stream().filter(size -> size.passes > 0).forEach(size -> size.waiting.add(place));
    }
  }

  int count() {
    return sizes.stream().mapToInt(size -> size.experiments).sum();
  }

  /**
   * Whether the test has a timer that a delay could overrun, which is where most flaky tests fail.
   */
  boolean hasDeadline() {
    return timersMs().anyMatch(ms -> ms <= mostMs);
  }

  private LongStream timersMs() {
    return places.values().stream()
        .filter(place -> place.how() == Place.How.STALL_AFTER)
        .mapToLong(Place::timerMs);
  }

  boolean isExhausted() {
    // A few places have only a few combinations.
    int least = Math.min(LEAST_EXPERIMENTS, places.size() * places.size());
    return count() >= least
        && !sizes.isEmpty()
        && sizes.stream().allMatch(size -> size.passes > PASSES);
  }

  /** A delay matters if it carries an event past a deadline, or past the rest of the test. */
  private void chooseSizes() {
    long longestTimerMs = timersMs().filter(ms -> ms <= mostMs).max().orElse(0);
    long pastEverythingMs = Math.max(durationMs, longestTimerMs) * 5 / 4 + SHORT_MS;
    boolean hasHiddenDeadlines =
        places.values().stream().anyMatch(Place::readsClock)
            || timersMs().anyMatch(ms -> ms > mostMs);
    LongStream wanted =
        LongStream.of(
            pastEverythingMs,
            SHORT_MS,
            hasHiddenDeadlines || pastEverythingMs > MEDIUM_MS ? MEDIUM_MS : SHORT_MS,
            hasHiddenDeadlines ? mostMs : SHORT_MS);
    wanted
        .map(ms -> Math.min(ms, mostMs))
        .forEach(
            ms -> {
              if (sizes.stream().noneMatch(size -> size.ms >= ms && size.ms < 2 * ms)) {
                sizes.add(new Size(ms));
              }
            });
  }

  /** The delays of the next experiment. */
  List<Delay> next() {
    if (sizes.isEmpty()) {
      chooseSizes();
    }
    Size size =
        Collections.min(
            sizes,
            Comparator.<Size>comparingInt(
                    one -> one.waiting.isEmpty() ? one.passes + 1 : one.passes)
                .thenComparingInt(one -> one.experiments));
    size.experiments++;
    if (size.waiting.isEmpty()) {
      beginPass(size);
    }
    int most =
        size.passes % 2 == 0
            ? 1 + random.nextInt(places.size() / SHARE + 2)
            : (places.size() + SHARE - 1) / SHARE;
    List<Delay> delays = new ArrayList<>();
    for (long leftMs = mostMs;
        leftMs >= size.ms && delays.size() < most && !size.waiting.isEmpty();
        leftMs = mostMs - Delay.totalMs(delays)) {
      // Sizes vary, so that of two delayed requests either can be the later one.
      long ms = size.ms + random.nextInt((int) Math.min(2 * size.ms, 3 * SHORT_MS));
      delays.add(new Delay(size.waiting.remove().id(), Math.min(ms, leftMs), 0));
    }
    return delays;
  }

  /** The first execution of a call is the likeliest to matter, so it comes early in the pass. */
  private void beginPass(Size size) {
    List<Place> order = new ArrayList<>(places.values());
    Collections.shuffle(order, random);
    if (size.passes++ == 0) {
      order.sort(Comparator.comparingInt(place -> Math.min(place.execution(), SHARE)));
    }
    size.waiting.addAll(order);
  }
}
