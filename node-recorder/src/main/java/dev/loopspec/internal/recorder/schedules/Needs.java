package dev.loopspec.internal.recorder.schedules;

import java.util.Comparator;
import java.util.Optional;

/**
 * What has to be slow for an output to come about.
 *
 * @param pauseMs how long the loop's thread stands still, in all
 * @param slow what else takes long, if anything does
 */
public record Needs(long pauseMs, Optional<Slow> slow) {
  /**
   * Sorts the likeliest outputs first: those that need the shortest pause, and then the least slow
   * request.
   */
  public static final Comparator<Needs> LEAST_FIRST =
      Comparator.comparingLong(Needs::pauseMs)
          .thenComparingLong(needs -> needs.slow.map(Slow::ms).orElse(0L));

  /**
   * A request or other work that takes long.
   *
   * @param what its name, with the script's line
   * @param ms how long it takes
   */
  public record Slow(String what, long ms) {}
}
