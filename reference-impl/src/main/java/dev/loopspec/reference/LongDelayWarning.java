package dev.loopspec.reference;

import dev.loopspec.internal.reference.world.Callers;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Warns, as Node does, about a delay that is too long and therefore counts as 1 ms. Each line of
 * the program is warned about only once.
 */
final class LongDelayWarning {
  private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();

  private LongDelayWarning() {}

  static void give(Duration delay) {
    String place = Callers.place();
    if (WARNED.add(place)) {
      System.err.println(
          "TimeoutOverflowWarning: the delay of "
              + delay.toDays()
              + " days"
              + (place.isEmpty() ? "" : " at " + place)
              + " is over 2^31-1 ms, and counts as 1 ms, as in Node.");
    }
  }
}
