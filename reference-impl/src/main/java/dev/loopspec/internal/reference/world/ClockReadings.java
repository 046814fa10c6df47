package dev.loopspec.internal.reference.world;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The clock readings of one simulated run, treated as unknowns. Each time the loop compares two
 * times, the answer adds a bound on the difference between two readings. Each reading is kept at
 * the earliest value that the bounds allow.
 *
 * <p>A "moment" is a reading plus a delay, such as a timer's deadline. It is packed into a long,
 * with the reading's number in the upper half and the delay in the lower half.
 *
 * <p>Time passes when a callback blocks and when the loop waits. Any further time that the bounds
 * require is a "pause": a stall of the thread, as in garbage collection.
 */
public final class ClockReadings {
  private static final long UNBOUNDED = Long.MIN_VALUE / 4;

  /**
   * Says that the reading {@code to} comes at least {@code gap} ms after the reading that holds
   * this bound.
   */
  private record Bound(Reading to, long gap) {}

  private static final class Reading {
    final List<Bound> bounds = new ArrayList<>(3);
    long value;
    long blocked;

    /**
     * If the loop waited just before this reading, the moment at which that wait would time out.
     * Otherwise {@code NO_WAIT}.
     */
    long wakeAt = World.NO_WAIT;

    boolean sleptThrough;

    long scratch;
  }

  /**
   * The condition that the reading numbered {@code later} comes at least {@code atLeast} ms after
   * the one numbered {@code earlier}.
   */
  public record Gap(int earlier, int later, long atLeast) {}

  private record Raise(Reading reading, long from) {}

  private final List<Reading> readings = new ArrayList<>(List.of(new Reading()));
  private final List<Raise> undo = new ArrayList<>();
  private final Deque<Reading> open = new ArrayDeque<>();
  private long blocked;
  private long wakeAt = World.NO_WAIT;
  private boolean sleptThrough;

  /** A count of the computation steps done so far. The search charges them to its budget. */
  public long work;

  public void block(long ms) {
    blocked += ms;
    wakeAt += wakeAt == World.NO_WAIT ? 0 : ms;
  }

  /**
   * Records that the loop waits until a moment. If {@code toTheEnd} is false, I/O may end the wait
   * before that moment.
   */
  public void waitFor(long moment, boolean toTheEnd) {
    wakeAt = moment;
    sleptThrough = toTheEnd;
  }

  public long read() {
    Reading reading = new Reading();
    reading.blocked = blocked;
    reading.wakeAt = wakeAt;
    reading.sleptThrough = wakeAt != World.NO_WAIT && sleptThrough;
    follow(readings.get(readings.size() - 1), reading, blocked);
    if (reading.sleptThrough) {
      follow(readingOf(wakeAt), reading, delayOf(wakeAt));
    }
    readings.add(reading);
    blocked = 0;
    wakeAt = World.NO_WAIT;
    return (long) (readings.size() - 1) << 32;
  }

  private static void follow(Reading earlier, Reading later, long gap) {
    earlier.bounds.add(new Bound(later, gap));
    later.value = Math.max(later.value, earlier.value + gap);
  }

  public static int numberOf(long moment) {
    return (int) (moment >>> 32);
  }

  private Reading readingOf(long moment) {
    return readings.get(numberOf(moment));
  }

  public static long delayOf(long moment) {
    return moment & 0xFFFF_FFFFL;
  }

  public long valueOf(long moment) {
    return readingOf(moment).value + delayOf(moment);
  }

  public long[] values() {
    solve();
    return scratches();
  }

  private long[] scratches() {
    return readings.stream().mapToLong(reading -> reading.scratch).toArray();
  }

  /**
   * Adds the condition that one moment is, or is not, before another. Returns false if the existing
   * bounds rule that out.
   */
  public boolean decide(long moment, long other, boolean before) {
    long early = before ? moment : other;
    long late = before ? other : moment;
    undo.clear();
    return bound(
        readingOf(early), readingOf(late), delayOf(early) - delayOf(late) + (before ? 1 : 0));
  }

  /** Adds a condition. If the bounds so far rule it out, it returns false and changes nothing. */
  public boolean require(Gap gap) {
    undo.clear();
    boolean holds = bound(readings.get(gap.earlier), readings.get(gap.later), gap.atLeast);
    if (!holds) {
      undoRaises();
      removeLastBound(readings.get(gap.earlier));
    }
    return holds;
  }

  /** Whether these conditions could all be added. Changes nothing. */
  public boolean allows(List<Gap> gaps) {
    undo.clear();
    boolean holds = true;
    int added = 0;
    while (holds && added < gaps.size()) {
      Gap gap = gaps.get(added++);
      holds = bound(readings.get(gap.earlier), readings.get(gap.later), gap.atLeast);
    }
    undoRaises();
    for (Gap gap : gaps.subList(0, added)) {
      removeLastBound(readings.get(gap.earlier));
    }
    return holds;
  }

  private void undoRaises() {
    for (int index = undo.size() - 1; index >= 0; index--) {
      undo.get(index).reading.value = undo.get(index).from;
    }
  }

  private static void removeLastBound(Reading from) {
    from.bounds.remove(from.bounds.size() - 1);
  }

  /**
   * Adds a bound, and moves readings later as far as it requires. Returns false if it contradicts
   * the other bounds.
   */
  private boolean bound(Reading from, Reading to, long gap) {
    from.bounds.add(new Bound(to, gap));
    open.clear();
    for (Reading reading = from; reading != null; reading = open.poll()) {
      for (Bound bound : reading.bounds) {
        work++;
        if (bound.to.value < reading.value + bound.gap) {
          if (bound.to == from) {
            return false;
          }
          undo.add(new Raise(bound.to, bound.to.value));
          bound.to.value = reading.value + bound.gap;
          open.add(bound.to);
        }
      }
    }
    return true;
  }

  /**
   * The total pause that the run would need if {@link #decide} were called with these arguments, or
   * -1 if the bounds rule that out. Changes nothing.
   */
  public long pauseIf(long moment, long other, boolean before) {
    return ifDecided(moment, other, before, this::pause).orElse(-1L);
  }

  /**
   * Evaluates a function as if {@link #decide} had been called with these arguments. Returns empty
   * if the bounds rule that out. Changes nothing.
   */
  public <T> Optional<T> ifDecided(long moment, long other, boolean before, Supplier<T> question) {
    Optional<T> answer =
        decide(moment, other, before) ? Optional.of(question.get()) : Optional.empty();
    undoRaises();
    removeLastBound(readingOf(before ? moment : other));
    return answer;
  }

  /**
   * Returns the pauses that the run needs. Each key is the number of a reading, and its value is
   * the length in milliseconds of the pause just before that reading.
   */
  public Map<Integer, Long> late() {
    pauseOfARealRun();
    Map<Integer, Long> late = new TreeMap<>();
    for (int number = 1; number < readings.size(); number++) {
      Reading reading = readings.get(number);
      long earliest =
          Math.max(
              readings.get(number - 1).scratch + reading.blocked,
              reading.sleptThrough ? solved(reading.wakeAt) : 0);
      if (reading.scratch > earliest) {
        late.put(number, reading.scratch - earliest);
      }
    }
    return late;
  }

  /** Returns the moment that is {@code delay} ms after the reading with the given number. */
  public static long moment(int reading, long delay) {
    return (long) reading << 32 | delay;
  }

  /**
   * A lower bound on the total pause, which is the time that neither blocking nor waiting explains.
   * The run cannot happen with less, so a search can safely skip the run if this is over its limit.
   */
  public long pause() {
    long least = solve();
    return stallsFrom(1).sum() == least ? least : Math.max(least, pauseBetweenWaits());
  }

  /**
   * The total pause that the bounds force in the stretches in which the loop does not wait. Slow
   * I/O cannot account for that time, because I/O delays the loop only during a wait.
   */
  private long pauseBetweenWaits() {
    long pause = 0;
    int first = 0;
    long blockedSinceFirst = 0;
    for (int number = 1; number <= readings.size(); number++) {
      if (number < readings.size() && readings.get(number).wakeAt == World.NO_WAIT) {
        blockedSinceFirst += readings.get(number).blocked;
        continue;
      }
      Reading last = readings.get(number - 1);
      if (last.value - readings.get(first).value > blockedSinceFirst) {
        leastGapsFrom(readings.get(first));
        pause += last.scratch - blockedSinceFirst;
      }
      first = number;
      blockedSinceFirst = 0;
    }
    return pause;
  }

  /**
   * The total pause of one concrete run that meets the bounds, which is the run that {@link #late}
   * describes. Wherever it can, that run lets I/O take longer instead of pausing. The result may be
   * more than {@link #pause}, which is only a lower bound.
   */
  public long pauseOfARealRun() {
    long least = solve();
    long pause = stallsFrom(1).sum();
    for (int number = 1; number < readings.size() && pause > least; number++) {
      Reading woken = readings.get(number);
      if (woken.wakeAt == World.NO_WAIT || woken.sleptThrough) {
        continue;
      }
      for (long stall : stallsFrom(number + 1).filter(ms -> ms > 0).toArray()) {
        long[] before = scratches();
        woken.scratch =
            Math.max(woken.scratch, Math.min(woken.scratch + stall, solved(woken.wakeAt)));
        spreadFrom(woken);
        if (stallsFrom(1).sum() < pause && readings.get(0).scratch == 0) {
          pause = stallsFrom(1).sum();
        } else {
          restore(before);
        }
      }
    }
    return pause;
  }

  /** The length of the pause just before each reading, from the given reading on. */
  private LongStream stallsFrom(int first) {
    return IntStream.range(first, readings.size())
        .mapToLong(
            number -> {
              Reading reading = readings.get(number);
              long free = readings.get(number - 1).scratch + reading.blocked;
              long waited = reading.wakeAt == World.NO_WAIT ? 0 : solved(reading.wakeAt);
              return Math.max(0, reading.scratch - Math.max(free, waited));
            });
  }

  private void restore(long[] scratches) {
    for (int index = 0; index < scratches.length; index++) {
      readings.get(index).scratch = scratches[index];
    }
  }

  /**
   * Finds values for the readings that need little pause, stores them in {@code scratch}, and
   * returns the total pause.
   *
   * <p>The earliest values are not always the best. If a pause is moved to before a timer is set,
   * the wait for that timer ends later, which can make a second pause unnecessary.
   *
   * <p>Time up to the timeout of an earlier wait is not counted as a pause, even if I/O ended that
   * wait early. The I/O could just as well have come later.
   */
  private long solve() {
    readings.forEach(reading -> reading.scratch = reading.value);
    long least = solvedPause();
    for (int number = 1; number < readings.size() && least > 0; number++) {
      Reading woken = readings.get(number);
      long late = woken.wakeAt == World.NO_WAIT ? 0 : woken.scratch - solved(woken.wakeAt);
      if (late > 0) {
        long[] before = scratches();
        readingOf(woken.wakeAt).scratch += late;
        spreadFrom(readingOf(woken.wakeAt));
        long pause = solvedPause();
        if (pause < least && readings.get(0).scratch == 0) {
          least = pause;
        } else {
          restore(before);
        }
      }
    }
    return least;
  }

  private long solved(long moment) {
    return readingOf(moment).scratch + delayOf(moment);
  }

  private long solvedPause() {
    long pause = 0;
    long free = 0;
    for (Reading reading : readings) {
      free += reading.blocked;
      if (reading.wakeAt != World.NO_WAIT) {
        free = Math.max(free, solved(reading.wakeAt));
      }
      pause += Math.max(0, reading.scratch - free);
      free = Math.max(free, reading.scratch);
    }
    work += readings.size();
    return pause;
  }

  /**
   * Adds to a state key everything about the clock that can affect the rest of the run. The search
   * uses the key to recognise a state that it has already explored.
   *
   * <p>Only some readings still matter: the last reading, and those that the given moments refer
   * to. The key gets the bounds between these readings. If {@code countsPause} is true, it also
   * gets the current distance from each of them to the last reading.
   */
  public void addTo(long[] moments, boolean countsPause, StateKey key) {
    key.add(moments.length).add(moments[0] == World.FOR_EVER ? 1 : 0);
    Reading last = readings.get(readings.size() - 1);
    List<Reading> held = new ArrayList<>(List.of(last));
    for (long moment : moments) {
      if (moment != World.FOR_EVER) {
        if (!held.contains(readingOf(moment))) {
          held.add(readingOf(moment));
        }
        key.add(held.indexOf(readingOf(moment))).add(delayOf(moment));
      }
    }
    if (moments[0] == World.FOR_EVER) {
      return;
    }
    key.add(blocked);
    for (Reading from : held) {
      leastGapsFrom(from);
      held.forEach(to -> key.add(to.scratch));
      key.add(countsPause ? last.value - from.value : 0);
    }
  }

  private void leastGapsFrom(Reading from) {
    readings.forEach(reading -> reading.scratch = UNBOUNDED);
    work += readings.size();
    from.scratch = 0;
    spreadFrom(from);
  }

  /**
   * Moves the {@code scratch} value of each other reading later, as far as the bounds from this
   * reading require.
   */
  private void spreadFrom(Reading from) {
    open.clear();
    for (Reading reading = from; reading != null; reading = open.poll()) {
      for (Bound bound : reading.bounds) {
        work++;
        if (bound.to.scratch < reading.scratch + bound.gap) {
          bound.to.scratch = reading.scratch + bound.gap;
          open.add(bound.to);
        }
      }
    }
  }
}
