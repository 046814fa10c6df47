package dev.loopspec.explore;

import dev.loopspec.internal.reference.world.ClockReadings;
import dev.loopspec.internal.reference.world.World;

/** A time in a run, given as a number of milliseconds after one of the clock's readings. */
record Time(int reading, long ms) {
  static final Time START = new Time(0, 0);
  static final Time NEVER = new Time(0, Long.MAX_VALUE / 8);

  /** The time of one of the loop's moments. */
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
