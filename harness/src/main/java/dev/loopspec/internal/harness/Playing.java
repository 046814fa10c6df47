package dev.loopspec.internal.harness;

/**
 * A run of a scenario that has been started. It goes on until it is closed, so a run that has
 * stalled can be checked again later.
 */
public interface Playing extends Watchdog.Watched, AutoCloseable {
  /**
   * If callbacks run this many more times than the scenario describes, we assume that the loop
   * would repeat them for ever.
   */
  int MOST_UNKNOWN_RUNS = 200;

  /** What has been seen so far, given why the watchdog stopped waiting. */
  Observation observe(Watchdog.Result result);

  /** Waits for the run, and returns what has been seen of it. */
  default Observation watch(Patience patience) {
    return observe(Watchdog.watch(this, patience));
  }

  /** Stops the run, if it is not over, and frees what it holds. */
  @Override
  void close();
}
