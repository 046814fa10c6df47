package dev.loopspec.internal.conformance.plan;

/**
 * The parts of a check, in the order in which they are played. Each builds on what the earlier ones
 * showed.
 */
public enum Wave {
  /** The kit's fixtures and the user's. */
  FIXTURES,
  /** The small scenarios that are the same on every seed, and the fixtures' scripts. */
  DIRECTED,
  /** The random scenarios, with the large programs running at the same time. */
  RANDOM,
  /** Races between threads. These need every core, so nothing else runs at the same time. */
  RACES,
  /**
   * One loop beside a sleeping one, to catch a wake-up that goes to the wrong loop. Nothing else
   * runs, because the wake-ups of other loops would hide that fault.
   */
  PAIR,
  /** Waits, which are measured once nothing else is running. */
  WAITS
}
