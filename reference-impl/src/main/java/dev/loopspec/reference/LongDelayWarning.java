package dev.loopspec.reference;

import dev.loopspec.internal.reference.world.Callers;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Warns, as Node does, of a delay that is too long and so counts as 1 ms: once for each place. */
final class LongDelayWarning {
  private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();

  private LongDelayWarning() {}

  static void give(Duration delay) {
    String place = Callers.place();
    if (WARNED.add(place)) {
      System.err.println(
          "TimeoutOverflowWarning: the delay of "
              + delay.toDays()
              + " days at "
              + place
              + " is over 2^31-1 ms, and counts as 1 ms, as in Node.");
    }
  }
}
