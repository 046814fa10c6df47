package dev.loopspec.internal.harness;

import dev.loopspec.scenario.Trace;
import java.util.Optional;

/**
 * The result of one run of a test program.
 *
 * @param trace the events of the run, and how it ended
 * @param error what the loop or the engine threw, if the run failed
 * @param oversleeps how many times the loop was still asleep 50 ms after another thread had
 *     completed its I/O
 * @param wasSerial whether the run failed to test a race, because its threads hardly ever ran at
 *     the same moment
 */
public record Observation(
    Trace trace, Optional<Throwable> error, int oversleeps, boolean wasSerial) {
  /** An observation that has only a trace, with no error and no findings about threads. */
  public static Observation of(Trace trace) {
    return new Observation(trace, Optional.empty(), 0, false);
  }
}
