package dev.loopspec.internal.harness;

import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import java.time.Duration;
import java.util.List;

/**
 * The timeouts that the {@link Watchdog} applies to one run of a scenario (a test program). A run
 * is "silent" while it records no new event.
 *
 * @param start how long the run may take to record its first event
 * @param grace how long the run may be silent after that, in addition to {@code longestWait}
 * @param longestWait the longest time for which the scenario itself sleeps, blocks or waits for I/O
 * @param limit the run is stopped after this long, even if it is making progress; zero for no limit
 * @param allowsForLoad if true, time spent waiting for a CPU does not count as silence
 */
public record Patience(
    Duration start, Duration grace, Duration longestWait, Duration limit, boolean allowsForLoad) {
  /** How long a loop, an engine or a process may take to start. */
  public static final Duration START = Duration.ofSeconds(30);

  private static final Duration USUAL_GRACE = Duration.ofSeconds(3);

  /**
   * The timeouts for a run that does not report progress, and must simply end within the given
   * time.
   */
  public static Patience upTo(Duration time) {
    return new Patience(time, time, Duration.ZERO, Duration.ZERO, false);
  }

  /** The default timeouts for a run of a scenario. */
  public static Patience of(Scenario scenario, Conditions conditions) {
    long block = 0;
    for (Callback callback : scenario.callbacks()) {
      for (List<Step> run : callback.runs()) {
        long blocked = 0;
        for (Step step : run) {
          blocked += step.op() == Step.Op.BLOCK ? step.value() : 0;
        }
        block = Math.max(block, blocked);
      }
    }
    Duration ioTime =
        conditions.variation() instanceof Variation.CompletedByThreads threads
            ? threads.ioTime()
            : Duration.ZERO;
    return new Patience(
        START,
        USUAL_GRACE,
        longestDelay(scenario).plusMillis(block).plus(ioTime),
        conditions.limit(),
        false);
  }

  /**
   * The longest timer delay in a scenario. Delays above {@link Trace#NEAR} are ignored, because the
   * kit never waits for those timers.
   */
  public static Duration longestDelay(Scenario scenario) {
    double longest = 0;
    for (Callback callback : scenario.callbacks()) {
      if (callback.delayMs() > longest && callback.delayMs() <= Trace.NEAR.toMillis()) {
        longest = callback.delayMs();
      }
    }
    return Duration.ofMillis((long) longest);
  }

  /**
   * A copy with a different grace period. A short grace period speeds up the shrinking of a failing
   * program, but a run that exceeds it may only be slow, and not hung.
   */
  public Patience withGrace(Duration other) {
    return new Patience(start, other, longestWait, limit, allowsForLoad);
  }

  /** A copy in which the first event gets no more time than any later event. */
  public Patience withoutTimeToStart() {
    return new Patience(silence(), grace, longestWait, limit, allowsForLoad);
  }

  /** A copy in which time spent waiting for a CPU does not count. */
  public Patience allowingForLoad() {
    return new Patience(start, grace, longestWait, limit, true);
  }

  /** How long a run that has started may be silent. */
  public Duration silence() {
    return grace.plus(longestWait);
  }

  /**
   * Whether to stop a run because it is past its time limit. A silent run is normally left running,
   * so that it can be reported as a hang if it stays silent. But if the scenario's own waits are
   * longer than the limit, silence is expected, and even a silent run is stopped.
   */
  boolean cuts(Duration elapsed, boolean isSilent) {
    return !limit.isZero()
        && elapsed.compareTo(limit) > 0
        && (!isSilent || longestWait.compareTo(limit) > 0);
  }
}
