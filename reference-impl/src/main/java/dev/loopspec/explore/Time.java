package dev.loopspec.explore;

import dev.loopspec.internal.reference.world.ClockReadings;
import dev.loopspec.internal.reference.world.World;

/**
 * A time in a simulated run: {@code ms} milliseconds after the clock reading with the number {@code
 * reading}. The value of that reading may not be known yet.
 */
record Time(int reading, long ms) {
  static final Time START = new Time(0, 0);
  static final Time NEVER = new Time(0, Long.MAX_VALUE / 8);

  /**
   * Converts a time from the form that the loop uses, in which a reading's number and a delay are
   * packed into one long.
   */
  static Time of(long moment) {
    return moment == World.FOR_EVER
        ? NEVER
        : new Time(ClockReadings.numberOf(moment), ClockReadings.delayOf(moment));
  }

  Time plus(long moreMs) {
    return moreMs == 0 ? this : new Time(reading, ms + moreMs);
  }

  /** The condition that this time is no later than another. */
  ClockReadings.Gap noLaterThan(Time other) {
    return new ClockReadings.Gap(reading, other.reading, ms - other.ms);
  }
}
