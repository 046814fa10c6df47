package dev.loopspec.internal.harness.loop;

import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import dev.loopspec.scenario.Trace;
import java.time.Duration;

/**
 * Counts the callbacks that are scheduled and still have to run. If a loop does not end by itself,
 * its run is over when this count reaches zero.
 */
final class Outstanding {
  private static final int SHORT_MS = 100;

  private final Scenario scenario;
  private final boolean[] waiting;
  private final boolean[] refreshable;
  private int count;
  private double longestCancelledMs;

  Outstanding(Scenario scenario) {
    this.scenario = scenario;
    this.waiting = new boolean[scenario.size()];
    this.refreshable = new boolean[scenario.size()];
  }

  void began(int id) {
    if (scenario.kind(id) != Kind.INTERVAL) {
      setWaiting(id, false);
    }
  }

  void did(Step step) {
    int id = step.value();
    switch (step.op()) {
      case SCHEDULE -> {
        setWaiting(id, true);
        refreshable[id] = true;
      }
      case REFRESH -> setWaiting(id, refreshable[id]);
      case CANCEL -> {
        setWaiting(id, false);
        refreshable[id] = false;
        double delay = scenario.callback(id).delayMs();
        if (delay <= Trace.NEAR.toMillis()) {
          longestCancelledMs = Math.max(longestCancelledMs, delay);
        }
      }
      default -> {}
    }
  }

  private void setWaiting(int id, boolean waits) {
    count += Boolean.compare(waits, waiting[id]);
    waiting[id] = waits;
  }

  boolean isEmpty() {
    return count == 0;
  }

  /**
   * How long to wait to be sure that no cancelled timer fires. The wait is kept short if the run
   * has a time limit.
   */
  Duration afterCancelledTimers(boolean isLimited) {
    return Duration.ofMillis(
        (long) (isLimited ? Math.min(longestCancelledMs, SHORT_MS) : longestCancelledMs) + 3);
  }
}
