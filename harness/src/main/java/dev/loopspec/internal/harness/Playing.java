package dev.loopspec.internal.harness;

/**
 * A run of a scenario that has been started. It goes on until it is closed, so a run that has
 * fallen silent can be watched again later.
 */
public interface Playing extends Watchdog.Watched, AutoCloseable {
  /** After so many runs that the scenario has no steps for, a loop is taken to repeat for ever. */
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
