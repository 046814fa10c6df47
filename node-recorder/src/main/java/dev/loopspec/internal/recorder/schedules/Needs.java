package dev.loopspec.internal.recorder.schedules;

import java.util.Comparator;
import java.util.Optional;

/**
 * What has to be slow for a script to print a certain output.
 *
 * @param pauseMs the total time for which the event loop's thread must be paused, for example by
 *     garbage collection or a busy machine
 * @param slow the request or other work that must take a long time, if any
 */
public record Needs(long pauseMs, Optional<Slow> slow) {
  /**
   * Sorts the likeliest outputs first: by the length of the pause, and then by the duration of the
   * slow request.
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
