package dev.loopspec.internal.conformance.plan.axes;

import dev.loopspec.internal.harness.Subject;
import dev.loopspec.verdict.Settings;
import java.time.Duration;

/**
 * The sizes and delays for the stress tests.
 *
 * @param callbacks the most callbacks to put in one queue, or in a chain where each schedules the
 *     next
 * @param waitMs the longest wait in real time, in milliseconds
 * @param handOvers about how many I/O operations are completed by other threads
 * @param randomPrograms how many large random programs to generate
 * @param runLimit a large run is stopped after this long, and larger sizes are then skipped
 */
public record Effort(
    int callbacks, int waitMs, int handOvers, int randomPrograms, Duration runLimit) {
  /**
   * The values for a nightly build. The number of callbacks is just above 2^18, and a larger number
   * would not fit into the heap.
   */
  private static final Effort THOROUGH =
      new Effort(270_000, 20_000, 2_000_000, 1500, Duration.ofSeconds(30));

  /**
   * The effort for the given settings. A user who asks for fewer scenarios than the default wants a
   * quick check, so the effort shrinks in proportion.
   */
  public static Effort of(Settings settings, Subject subject) {
    int share = Math.min(settings.getScenarios(), Settings.DEFAULT_SCENARIOS);

    return settings.isThorough()
        ? THOROUGH
        : new Effort(50 * share, share, 25 * share, share / 50, subject.runLimit());
  }
}
