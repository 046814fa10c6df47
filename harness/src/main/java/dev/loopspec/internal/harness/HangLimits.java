package dev.loopspec.internal.harness;

import dev.loopspec.internal.harness.loop.Completers;
import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import java.time.Duration;
import java.util.List;

/** How long a watchdog bears with a run that falls silent, or that will not stop. */
public final class HangLimits {
  /**
   * A watchdog waits in slices and counts them, so that a freeze of the whole machine uses up one
   * slice and not all of its patience.
   */
  public static final Duration SLICE = Duration.ofMillis(100);

  /** Runs that the scenario has no steps for, after which a loop is taken to repeat for ever. */
  public static final int MOST_UNKNOWN_RUNS = 200;

  private static final int BASE_MS = 3000;
  private static final int HASTY_BASE_MS = 200;

  private final long limitMs;
  private final long baseMs;
  private final long longestWaitMs;

  /** The limits for one run. */
  public HangLimits(Scenario scenario, Conditions conditions) {
    double delay = 0;
    long block = 0;
    for (Callback callback : scenario.callbacks()) {
      if (callback.delayMs() > delay && callback.delayMs() <= Trace.NEAR.toMillis()) {
        delay = callback.delayMs();
      }
      for (List<Step> run : callback.runs()) {
        long blocked = 0;
        for (Step step : run) {
          blocked += step.op() == Step.Op.BLOCK ? step.value() : 0;
        }
        block = Math.max(block, blocked);
      }
    }
    this.longestWaitMs = (long) delay + block;
    Completers completers = conditions.completers();
    this.baseMs =
        (conditions.hasty() ? HASTY_BASE_MS : BASE_MS)
            + (completers == null ? 0 : completers.ioTime().toMillis());
    this.limitMs = conditions.limit().toMillis();
  }

  /** The slices of silence to allow: well over what the scenario can wait or block for. */
  public long slices() {
    return (baseMs + longestWaitMs) / SLICE.toMillis();
  }

  /**
   * Whether a run that began at this time is to be cut. A silent one is left to the watchdog,
   * unless the scenario itself could be silent for longer than the limit.
   */
  public boolean isOverLimit(long beganNanos, boolean isSilent) {
    return limitMs > 0
        && (!isSilent || longestWaitMs > limitMs)
        && System.nanoTime() - beganNanos > limitMs * 1_000_000;
  }
}
