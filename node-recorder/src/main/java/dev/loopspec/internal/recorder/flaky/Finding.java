package dev.loopspec.internal.recorder.flaky;

import dev.loopspec.internal.reference.story.Story;
import java.util.List;
import java.util.Optional;

/**
 * A test that fails when certain delays are added.
 *
 * @param message what the test has failed with
 * @param causes the fewest delays that made it fail, each at the shortest length that did
 * @param replay the text that applies those delays, with a margin
 * @param story what the delays have swapped, unless they only make a clock show a later time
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
