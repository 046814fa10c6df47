package dev.loopspec.internal.harness;

import dev.loopspec.scenario.Trace;
import java.util.Optional;

/**
 * What was seen of one run.
 *
 * @param trace the run
 * @param error what the loop or the engine threw, if the run failed
 * @param oversleeps how often the loop was still asleep 50 ms after another thread had completed
 *     its I/O
 * @param wasSerial whether threads that were meant to race hardly ever ran at the same moment
 */
public record Observation(
    Trace trace, Optional<Throwable> error, int oversleeps, boolean wasSerial) {
  /** A run of which there is only the trace. */
  public static Observation of(Trace trace) {
    return new Observation(trace, Optional.empty(), 0, false);
  }
}
