package dev.loopspec.explore;

import dev.loopspec.api.PublicApi;
import dev.loopspec.reference.ReferenceLoop;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * A program for the explorer. It is run many times, so it must create all its state afresh in each
 * run.
 */
@PublicApi
@FunctionalInterface
public interface LoopProgram<T extends @Nullable Object> {
  /**
   * Runs as the loop's first callback.
   *
   * @return a Callable, which the explorer calls after the loop has ended to get the run's result.
   *     It may make assertions.
   */
  Callable<T> start(ReferenceLoop loop) throws Exception;

  /** Called at the end of each run, even if the run has failed. It may make assertions. */
  default void cleanUp() throws Exception {}
}
