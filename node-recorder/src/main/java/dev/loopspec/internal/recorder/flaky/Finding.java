package dev.loopspec.internal.recorder.flaky;

import java.util.List;

/**
 * A test that delays make fail.
 *
 * @param message what the test has failed with
 * @param causes the fewest delays that did it, each as short as it was seen to do it
 * @param replay the text that applies those delays, with a margin
 */
public record Finding(TestId test, String message, List<Cause> causes, String replay) {
  /** One delay. */
  public record Cause(Place place, long ms) {}

  /** The sum of its delays. */
  public long totalMs() {
    return causes.stream().mapToLong(Cause::ms).sum();
  }
}
