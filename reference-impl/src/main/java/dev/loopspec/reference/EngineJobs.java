package dev.loopspec.reference;

import org.jspecify.annotations.Nullable;

/**
 * Queues and runs the loop's microtasks through a JavaScript engine's own queue of promise jobs.
 */
final class EngineJobs {
  private final JobQueue queue;
  private final Drain drain;

  /**
   * Whether the engine may have jobs waiting. Any callback may have settled a promise, and only the
   * engine knows if it did.
   */
  boolean mayWait = true;

  /**
   * The exception that ends the loop, if a microtask has caused one. It is stored here, and thrown
   * after the engine has returned. If it were thrown through the engine, the engine would treat it
   * as an ordinary error of the job.
   */
  private @Nullable AbruptEnd end;

  EngineJobs(JobQueue queue, Drain drain) {
    this.queue = queue;
    this.drain = drain;
  }

  void add(Runnable microtask) {
    queue.add(
        () -> {
          try {
            if (end == null) {
              drain.call(microtask);
            }
          } catch (AbruptEnd abrupt) {
            end = abrupt;
          }
        });
  }

  void runAll() {
    boolean emptied = drain.call(queue::runAll);
    if (end != null) {
      throw end;
    }
    mayWait = !emptied;
  }
}
