package dev.loopspec.internal.recorder.flaky;

import dev.loopspec.internal.reference.story.Story;
import java.util.List;
import java.util.Optional;

/**
 * A test that delays make fail.
 *
 * @param message what the test has failed with
 * @param causes the fewest delays that did it, each as short as it was seen to do it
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
