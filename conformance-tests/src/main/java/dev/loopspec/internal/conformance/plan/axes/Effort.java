package dev.loopspec.internal.conformance.plan.axes;

import dev.loopspec.internal.harness.Subject;
import dev.loopspec.verdict.Settings;
import java.time.Duration;

/**
 * How far to go along each axis.
 *
 * @param callbacks the most callbacks in a queue or a chain
 * @param waitMs the longest real wait
 * @param handOvers about how many completions come from other threads
 * @param randomPrograms how many random programs are repeated to some size
 * @param runLimit a large run is stopped after this long, and larger sizes are then skipped
 */
public record Effort(
    int callbacks, int waitMs, int handOvers, int randomPrograms, Duration runLimit) {
  /**
   * The effort for a nightly build. Its size is just above 2^18, and larger sizes would not fit
   * into the heap.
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
