package dev.loopspec.internal.recorder.flaky;

import dev.loopspec.internal.reference.story.Story;
import java.util.List;
import java.util.Optional;

/**
 * A test that fails when certain delays are added.
 *
 * @param message the test's failure message
 * @param causes the fewest delays that made the test fail, each at the shortest length with which
 *     it still failed
 * @param replay the text with which the user can repeat the failure. Its delays may be longer than
 *     those in {@code causes}, so that the test fails reliably.
 * @param story the two events whose order the delays reversed; empty if none were found, as when
 *     the delays only make a clock show a later time
 */
public record Finding(
    TestId test, String message, List<Cause> causes, String replay, Optional<Story> story) {
  /** One delay. */
  public record Cause(Place place, long ms) {}

  /** The sum of its delays. */
  public long totalMs() {
    return causes.stream().mapToLong(Cause::ms).sum();
  }
}
