package dev.loopspec.internal.conformance.plan.axes;

import dev.loopspec.internal.conformance.programs.Bystanders;
import dev.loopspec.internal.conformance.programs.Draft;
import dev.loopspec.internal.conformance.programs.Growth;
import dev.loopspec.internal.conformance.programs.OverdueTimers;
import dev.loopspec.internal.conformance.programs.Rounds;
import dev.loopspec.internal.harness.Subject;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Stress programs ("probes") with long delays, slow callbacks and long-running intervals. They
 * mostly sleep, so they can run in parallel.
 */
final class TimeProbes {
  private static final int BEAT_MS = 7;
  private static final int SLOW_CALLBACKS = 20;
  private static final int RANDOM_DELAYS = 600;
  private static final int SECOND = 1000;
  private static final int MINUTE = 60 * SECOND;
  private static final int HOUR = 60 * MINUTE;

  private final Subject subject;
  private final int waitMs;
  private final Duration limit;
  private final List<Probe> probes = new ArrayList<>();

  private TimeProbes(Subject subject, int waitMs) {
    this.subject = subject;
    this.waitMs = waitMs;
    this.limit = Duration.ofMillis(waitMs + waitMs / 4 + 500);
  }

  static List<Probe> of(Subject subject, Effort effort, long seed) {
    TimeProbes time = new TimeProbes(subject, effort.waitMs());
    time.addOverdue();
    time.addWatched(seed);
    time.addLongInterval();
    time.addManyRuns();
    time.addSlowCallbacks();
    return time.probes;
  }

  /**
   * The delays at which a loop's arithmetic is likeliest to overflow or be truncated: each power of
   * two in each unit of time, and round numbers.
   */
  private static IntStream edges() {
    LongStream powers =
        IntStream.rangeClosed(4, 51)
            .mapToLong(power -> 1L << power)
            .flatMap(power -> LongStream.of(power, power / 1000, power / 1_000_000));
    LongStream round =
        LongStream.of(100, SECOND, MINUTE, HOUR, 24L * HOUR)
            .flatMap(unit -> LongStream.of(1, 2, 5, 7, 10, 12, 15, 30).map(times -> times * unit));
    return LongStream.concat(LongStream.concat(powers, round), LongStream.of(Integer.MAX_VALUE - 1))
        .filter(ms -> ms >= 16 && ms < Integer.MAX_VALUE)
        .mapToInt(ms -> (int) ms)
        .distinct()
        .sorted();
  }

  private void addOverdue() {
    Kind by = subject.has(Kind.IMMEDIATE) ? Kind.IMMEDIATE : Kind.TIMEOUT;
    for (int longest :
        subject.onRealClock() ? List.of(waitMs + 1) : List.of(waitMs + 1, Integer.MAX_VALUE)) {
      List<Integer> delays =
          IntStream.concat(
                  edges().map(edge -> edge + 1).filter(ms -> ms < longest), IntStream.of(longest))
              .boxed()
              .sorted(Comparator.reverseOrder())
              .toList();
      probes.add(
          Probe.once(
              Axis.TIME,
              new OverdueTimers(delays, by),
              limit,
              (reach, progress, isWhole) -> reach.notLate(isWhole ? longest : 0)));
    }
  }

  private void addWatched(long seed) {
    Random random = new Random(seed);
    List<Integer> delays =
        IntStream.concat(
                edges()
                    .flatMap(edge -> IntStream.of(edge - 1, edge, edge + 1, edge + BEAT_MS))
                    .filter(ms -> ms > 0),
                IntStream.generate(() -> (int) Math.pow(2, random.nextDouble(4, 31)))
                    .limit(RANDOM_DELAYS))
            .distinct()
            .boxed()
            .collect(Collectors.toCollection(ArrayList::new));
    Collections.shuffle(delays, random);
    int beats = Math.max(1, waitMs / (BEAT_MS + 1));
    // The kit decides that a run has hung only after waiting for the scenario's longest delay, even
    // if that timer will be cancelled. Delays above Trace.NEAR are exempt, but one just below that
    // limit makes the wait long. So such delays get a probe of their own, and a hang in the probe
    // with the other delays is still detected quickly.
    IntPredicate isNear = ms -> ms > waitMs && ms <= Trace.NEAR.toMillis();
    for (IntPredicate some : List.of(isNear.negate(), isNear)) {
      addWatched(delays.stream().filter(some::test).toList(), beats);
    }
    // With default settings this wait is longer than 2^31 nanoseconds, which catches a loop that
    // keeps nanoseconds in an int.
    addWatched(subject.onRealClock() ? List.of(waitMs * 11 / 10 + 1) : delays, 0);
  }

  /**
   * Adds a probe that checks that long timers do not fire early, without waiting until they are
   * due. The probe sets a long timer for each of the given delays. It then runs {@code beats} short
   * timers, one after another, and finally cancels the long timers. If {@code beats} is 0, the long
   * timers are not cancelled, and the probe waits for all of them.
   */
  private void addWatched(List<Integer> delays, int beats) {
    Draft beat = new Draft();
    beat.step(beat.add(0, Kind.TIMEOUT, BEAT_MS), Rounds.NEXT);
    Bystanders watched =
        Bystanders.timeouts(
            beats == 0 ? Bystanders.Role.LEFT_ALONE : Bystanders.Role.CANCELLED, delays);
    int longest = delays.stream().max(Integer::compare).orElse(0);

    probes.add(
        Probe.once(
            Axis.TIME,
            Rounds.of(beat.scenario(), Growth.CHAIN).resized(Math.max(1, beats)).beside(watched),
            limit,
            (reach, progress, isWhole) -> reach.notEarly(isWhole || beats > 0 ? longest : 0)));
  }

  /**
   * Adds a probe with a long interval, which is cancelled shortly after its first run. That checks
   * that the second run does not come early. With default settings the period is longer than 2^31
   * nanoseconds.
   */
  private void addLongInterval() {
    int period = waitMs * 11 / 10 + 1;
    Draft unit = new Draft();
    int interval = unit.add(0, Kind.INTERVAL, period);
    int stop = unit.add(0, Kind.TIMEOUT, period + BEAT_MS);
    unit.runsAgain(interval).step(stop, Step.Op.CANCEL, interval).step(stop, Rounds.NEXT);
    probes.add(
        Probe.once(Axis.TIME, Rounds.of(unit.scenario(), Growth.CHAIN), limit, Probe.Credit.NONE));
  }

  /**
   * Adds probes in which short timers fire many times in a row. Each firing takes a little over a
   * millisecond, so the number of firings is chosen to fit into {@code waitMs}.
   */
  private void addManyRuns() {
    int runs = Math.max(2, waitMs * 3 / 4);
    Duration cut = Duration.ofMillis(waitMs + 100);
    probes.add(
        Probe.once(
            Axis.TIME,
            Rounds.startedBy(Kind.INTERVAL, 1, Kind.ERROR).resized(runs),
            cut,
            Probe.Credit.NONE));
    probes.add(
        Probe.once(
            Axis.TIME,
            Rounds.startedBy(Kind.INTERVAL, 1, Kind.TIMEOUT).resized(runs),
            cut,
            (reach, progress, isWhole) -> reach.chain(Kind.INTERVAL, progress.getAsInt())));
    probes.add(
        Probe.once(
            Axis.TIME,
            Rounds.startedBy(Kind.INTERVAL, BEAT_MS, Kind.TIMEOUT)
                .resized(Math.max(2, runs / BEAT_MS)),
            cut,
            Probe.Credit.NONE));
    probes.add(
        Probe.once(
            Axis.TIME,
            Rounds.of(SizeProbes.lone(Kind.TIMEOUT).scenario(), Growth.CHAIN)
                .resized(runs)
                .against(SizeProbes.rivalsOf(Kind.TIMEOUT, subject)),
            cut,
            (reach, progress, isWhole) -> reach.chain(Kind.TIMEOUT, progress.getAsInt())));
  }

  private void addSlowCallbacks() {
    for (Kind kind : SizeProbes.rivalsOf(Kind.IO, subject)) {
      Draft unit = SizeProbes.lone(kind).block(1, Math.max(1, waitMs * 4 / 5 / SLOW_CALLBACKS));
      probes.add(
          Probe.once(
              Axis.TIME,
              Rounds.of(unit.scenario(), Growth.AT_ONCE)
                  .resized(SLOW_CALLBACKS)
                  .against(SizeProbes.rivalsOf(kind, subject)),
              limit,
              Probe.Credit.NONE));
    }
  }
}
