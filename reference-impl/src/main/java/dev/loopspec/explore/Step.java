package dev.loopspec.explore;

/**
 * One thing that could happen next in a run of a program, such as a task or an I/O callback.
 *
 * @param number the step's position in the order of submission; by default the oldest step runs
 *     first
 * @param chain the sequence of work that the step belongs to
 * @param isRoutine whether the step is a periodic task that has already run several times. The
 *     systematic search does not reorder such a step.
 * @param action the code that performs the step
 */
record Step(long number, Chain chain, boolean isRoutine, Runnable action) {
  /**
   * A sequence of tasks and callbacks in which each has submitted the next. The random search in
   * {@link Sampling} treats a chain like one thread.
   */
  static final class Chain {}
}
