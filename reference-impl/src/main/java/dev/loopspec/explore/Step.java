package dev.loopspec.explore;

/**
 * One thing that could happen next in a run.
 *
 * @param number the rank of its submission; by default the oldest step goes first
 * @param chain the sequence of work that it continues
 * @param isRoutine whether it is a periodic task that has run several times already
 * @param action makes it happen
 */
record Step(long number, Chain chain, boolean isRoutine, Runnable action) {
  /** Pieces of work of which each has submitted the next. Sampling treats a chain as one thread. */
  static final class Chain {}
}
