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
  /** The random scenarios, and beside them the large programs. */
  RANDOM,
  /** Races between threads, which need the cores to themselves. */
  RACES,
  /**
   * One loop beside a sleeping one. Nothing else runs, since a busy loop's wake-ups would hide one
   * that went to the wrong loop.
   */
  PAIR,
  /** Waits, which are measured once nothing else is running. */
  WAITS
}
