package dev.loopspec.internal.conformance.plan;

/**
 * The parts of a check, in the order in which they run. What each part runs can depend on the
 * results of the earlier parts.
 */
public enum Wave {
  /** The kit's fixtures and the user's. */
  FIXTURES,
  /**
   * The small scenarios that do not depend on the random seed, and the fixtures' JavaScript files.
   */
  DIRECTED,
  /** The random scenarios, with the large stress programs running at the same time. */
  RANDOM,
  /** Races between threads. These need every core, so nothing else runs at the same time. */
  RACES,
  /**
   * One loop beside a sleeping one, to catch a wake-up that goes to the wrong loop. Nothing else
   * runs, because the wake-ups of other loops would hide that fault.
   */
  PAIR,
  /**
   * Scenarios that measure how late an idle loop wakes up, and how much CPU time it uses. They run
   * last, when nothing else is running.
   */
  WAITS
}
