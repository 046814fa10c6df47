package dev.loopspec.internal.harness;

/**
 * A run of a scenario (a test program) that has been started. The run goes on until it is closed,
 * so a run that seems to hang can be checked again later.
 */
public interface Playing extends Watchdog.Watched, AutoCloseable {
  /**
   * The limit on callback runs that the scenario does not describe. After this many extra runs in
   * total, we assume that the loop would repeat callbacks for ever.
   */
  int MOST_UNKNOWN_RUNS = 200;

  /** Returns the result of the run so far. {@code result} says why the watchdog stopped waiting. */
  Observation observe(Watchdog.Result result);

  /** Waits until the run ends or times out, and returns its result so far. */
  default Observation watch(Patience patience) {
    return observe(Watchdog.watch(this, patience));
  }

  /** Stops the run, if it is not over, and frees what it holds. */
  @Override
  void close();
}
