package dev.loopspec.internal.harness;

import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import java.time.Duration;
import java.util.List;

/**
 * How long the watchdog waits for a run.
 *
 * @param start how long the run may take to show its first sign of life
 * @param grace how long it may then be silent, beyond {@code longestWait}
 * @param longestWait the longest that the scenario itself sleeps, blocks or waits for I/O
 * @param limit the run is stopped after this long, even if it is making progress; zero for no limit
 * @param allowsForLoad whether time spent waiting for a CPU is not counted as silence
 */
public record Patience(
    Duration start, Duration grace, Duration longestWait, Duration limit, boolean allowsForLoad) {
  /** How long a loop, an engine or a process may take to start. */
  public static final Duration START = Duration.ofSeconds(30);

  private static final Duration USUAL_GRACE = Duration.ofSeconds(3);

  /** For a run that does not report progress, and must simply end within the given time. */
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

  /** The longest delay in a scenario that is short enough to be waited for. */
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
   * A copy with another grace period. A short one speeds up minimising, but a run that exceeds it
   * has not surely hung.
   */
  public Patience withGrace(Duration other) {
    return new Patience(start, other, longestWait, limit, allowsForLoad);
  }

  /** A copy that allows no extra time for starting. */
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
   * Whether to stop a run that is past its time limit. A silent run is normally left going, so that
   * a hang is reported as a hang. It is stopped only if the scenario itself may be silent for
   * longer than the limit.
   */
  boolean cuts(Duration elapsed, boolean isSilent) {
    return !limit.isZero()
        && elapsed.compareTo(limit) > 0
        && (!isSilent || longestWait.compareTo(limit) > 0);
  }
}
