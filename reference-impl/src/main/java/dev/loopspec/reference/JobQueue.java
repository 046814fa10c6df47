package dev.loopspec.reference;

import dev.loopspec.api.PublicApi;

/** A JavaScript engine's own queue of promise jobs, for the loop to use as its microtask queue. */
@PublicApi
public interface JobQueue {
  /**
   * Adds one of the loop's microtasks to the end of the engine's queue. The microtask never throws.
   */
  void add(Runnable microtask);

  /** Runs jobs until the queue is empty. The engine must not run jobs outside this method. */
  void runAll();
}
