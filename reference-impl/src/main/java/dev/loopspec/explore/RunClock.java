package dev.loopspec.explore;

import dev.loopspec.internal.reference.world.ClockReadings;
import dev.loopspec.spi.LoopClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The simulated clock of one run of a program. Each reading of the clock is an unknown, with bounds
 * on its distance from other readings. A reading gets a definite value only when the program asks
 * for the time.
 *
 * <p>Time passes in three ways. First, the program can block. Second, the loop can wait, either
 * until its next timer or for as long as a task takes. Third, the thread can stall, which is called
 * a pause. Pauses can delay a reading by at most {@code mostPauseMs}. Running a callback or an
 * iteration of the loop takes no time.
 */
final class RunClock implements LoopClock {
  private static final long NANOS_PER_MS = 1_000_000;

  /**
   * What is known about one reading of the clock.
   *
   * @param onTime the time of the reading if the thread never pauses
   * @param ceiling the latest time that the reading can have without a pause. A slow task can make
   *     the loop wait longer, but only until the next timer's deadline.
   * @param blockedMs how long the program has blocked since the previous reading
   * @param waitedUntil the deadline of the wait just before this reading, or {@code Time.START} if
   *     the loop did not wait
   */
  private record Reading(Time onTime, Time ceiling, long blockedMs, Time waitedUntil) {}

  private final ClockReadings bounds = new ClockReadings();
  private final List<Reading> readings =
      new ArrayList<>(List.of(new Reading(Time.START, Time.NEVER, 0, Time.START)));
  private final Choices choices;
  final long mostPauseMs;

  /** While the loop waits: the deadline of its next timer. */
  private @Nullable Time waitsUntil;

  /** While the loop waits: when the wait would end at the latest, without any pause. */
  private Time waitCeiling = Time.NEVER;

  /** The time of the running callback or task. It is null until something asks for it. */
  private @Nullable Time present;

  private OptionalLong shownMs = OptionalLong.empty();
  private long blockedMs;
  private long blockedNanos;
  private int uses;

  RunClock(Choices choices, long mostPauseMs) {
    this.choices = choices;
    this.mostPauseMs = mostPauseMs;
  }

  /** A new reading, for one of the loop's timers. */
  Time read() {
    uses++;
    present = shownMs.isPresent() ? present : null;
    Reading last = readings.get(readings.size() - 1);
    return add(last.onTime.plus(blockedMs), last.ceiling.plus(blockedMs), Time.START);
  }

  /** The time of the running callback or task. It moves only if the program blocks. */
  Time present() {
    if (present == null) {
      // The very first reading is never made late, because there is no earlier reading to compare
      // it with.
      present = uses == 0 && readings.size() == 1 ? earliest() : read();
    }
    uses++;
    return present;
  }

  /**
   * Called when a callback, a task or a phase has ended. Time may pass before the next one begins.
   */
  void stepEnds() {
    present = null;
    shownMs = OptionalLong.empty();
  }

  /** The earliest possible value of the current time. */
  Time earliest() {
    return new Time(readings.size() - 1, blockedMs);
  }

  /** How often the loop or the program has used the clock. */
  int uses() {
    return uses;
  }

  private Time add(Time onTime, Time ceiling, Time waitedUntil) {
    bounds.block(blockedMs);
    Time now = Time.of(bounds.read());
    readings.add(new Reading(onTime, ceiling, blockedMs, waitedUntil));
    blockedMs = 0;
    require(now.noLaterThan(onTime.plus(mostPauseMs)));
    require(now.noLaterThan(ceiling.plus(mostPauseMs)));
    return now;
  }

  /**
   * Called when the loop begins to wait. The wait lasts until the given timer deadline at the
   * latest.
   */
  void beginWait(Time deadline) {
    Time timerOnTime = readings.get(deadline.reading()).onTime.plus(deadline.ms());
    Time loopOnTime = readings.get(readings.size() - 1).onTime.plus(blockedMs);
    boolean isOverdue =
        !deadline.equals(Time.NEVER)
            && (timerOnTime.reading() == loopOnTime.reading()
                ? timerOnTime.ms() < loopOnTime.ms()
                : isBefore(timerOnTime.plus(mostPauseMs), earliest()));
    waitsUntil = deadline;
    waitCeiling = isOverdue ? loopOnTime : timerOnTime;
  }

  /** Ends the wait, if there is one, because a task or some I/O has completed. */
  void wake() {
    if (waitsUntil != null) {
      present = add(new Time(readings.size(), 0), waitCeiling, waitsUntil);
      waitsUntil = null;
    }
  }

  /** Ends the wait, if there is one, at its deadline. */
  void sleep() {
    if (waitsUntil != null) {
      require(waitsUntil.noLaterThan(add(waitCeiling, Time.NEVER, waitsUntil)));
      waitsUntil = null;
    }
  }

  /**
   * The conditions under which a deadline has passed by the time that the next task or callback
   * runs.
   */
  List<ClockReadings.Gap> toReach(Time deadline) {
    Reading last = readings.get(readings.size() - 1);
    return waitsUntil != null
        ? List.of(deadline.noLaterThan(waitCeiling.plus(mostPauseMs)))
        : List.of(
            deadline.noLaterThan(last.onTime.plus(blockedMs + mostPauseMs)),
            deadline.noLaterThan(last.ceiling.plus(blockedMs + mostPauseMs)));
  }

  /**
   * Whether one time is before another. If both answers are possible, the search tries each in a
   * separate run.
   */
  boolean isBefore(Time one, Time other) {
    boolean usually = valueOf(one) < valueOf(other);
    if (one.reading() == other.reading()) {
      return usually;
    }
    boolean answer = usually != choices.departs(() -> allows(List.of(order(one, other, !usually))));
    require(order(one, other, answer));
    return answer;
  }

  /**
   * Whether one time is before another, assuming that no task is slow and there is no pause. The
   * answer becomes a condition on the readings, and the opposite answer is not tried.
   */
  boolean isUsuallyBefore(Time one, Time other) {
    boolean answer = valueOf(one) < valueOf(other);
    require(order(one, other, answer));
    return answer;
  }

  private static ClockReadings.Gap order(Time one, Time other, boolean isBefore) {
    return isBefore ? one.plus(1).noLaterThan(other) : other.noLaterThan(one);
  }

  boolean allows(List<ClockReadings.Gap> conditions) {
    return bounds.allows(conditions);
  }

  /**
   * Adds a condition on the readings. The condition can contradict the earlier ones only if this
   * run replays choices that were recorded for a different program.
   */
  void require(ClockReadings.Gap condition) {
    if (!bounds.require(condition)) {
      choices.impossible();
    }
  }

  /** The earliest value that a time can have, in milliseconds from the start. */
  long valueOf(Time time) {
    return bounds.valueOf(ClockReadings.moment(time.reading(), 0)) + time.ms();
  }

  /**
   * Returns the time to the program. We cannot see what the program does with the value, so any
   * other value might give another result. Each possible value is therefore a separate option for
   * the search.
   */
  @Override
  public long nanoTime() {
    if (shownMs.isEmpty()) {
      Time now = present();
      Time shown = Time.START.plus(valueOf(now) + choices.lateness(() -> mostLateness(now)));
      require(shown.noLaterThan(now));
      require(now.noLaterThan(shown));
      shownMs = OptionalLong.of(shown.ms());
    }
    return TimeUnit.MILLISECONDS.toNanos(valueOf(present())) + blockedNanos;
  }

  private int mostLateness(Time now) {
    Time earliest = Time.START.plus(valueOf(now));
    LongPredicate canBeLateBy = ms -> allows(List.of(earliest.plus(ms).noLaterThan(now)));
    if (canBeLateBy.test(Integer.MAX_VALUE)) {
      return Integer.MAX_VALUE;
    }
    long bit = 1;
    while (canBeLateBy.test(bit)) {
      bit *= 2;
    }
    long most = bit / 2;
    for (bit /= 4; bit > 0; bit /= 2) {
      most += canBeLateBy.test(most + bit) ? bit : 0;
    }
    return (int) most;
  }

  @Override
  public void block(Duration time) {
    blockedNanos +=
        Math.max(0, Math.min(TimeUnit.NANOSECONDS.convert(time), TimeUnit.DAYS.toNanos(1)));
    skip(blockedNanos / NANOS_PER_MS);
    blockedNanos %= NANOS_PER_MS;
  }

  /** Advances the clock by the given number of milliseconds. */
  void skip(long ms) {
    uses++;
    blockedMs += ms;
    present = present == null ? null : present.plus(ms);
  }

  /**
   * Called when the run is over. Where possible, it attributes the elapsed time to slow tasks and
   * not to pauses, which makes the timeline easier to read.
   */
  void minimisePauses() {
    for (int number = 1; number < readings.size(); number++) {
      if (pauseBefore(number) > 0) {
        var unused = bounds.require(new Time(number, 0).noLaterThan(readings.get(number).onTime));
      }
    }
  }

  /** For how many milliseconds the thread paused just before the reading with the given number. */
  long pauseBefore(int number) {
    Reading reading = readings.get(number);
    long expected =
        Math.max(valueOf(new Time(number - 1, reading.blockedMs)), valueOf(reading.waitedUntil));
    return Math.max(0, valueOf(new Time(number, 0)) - expected);
  }
}
