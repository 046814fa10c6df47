package dev.loopspec.explore;

/**
 * One thing that could happen next in a run.
 *
 * @param number counts the steps in the order of their submission; by default the oldest goes first
 * @param chain the sequence of work that it continues
 * @param isRoutine whether it is a periodic task that has run several times already
 * @param action makes it happen
 */
record Step(long number, Chain chain, boolean isRoutine, Runnable action) {
  /**
   * A sequence of tasks and callbacks in which each has submitted the next. Sampling treats a chain
   * like one thread.
   */
  static final class Chain {}
}
