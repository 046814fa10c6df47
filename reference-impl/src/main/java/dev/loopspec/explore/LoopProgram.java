package dev.loopspec.explore;

import dev.loopspec.api.PublicApi;
import dev.loopspec.reference.ReferenceLoop;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** A program for the reference loop. It is run many times, so it must make all its state anew. */
@PublicApi
@FunctionalInterface
public interface LoopProgram<T extends @Nullable Object> {
  /**
   * Runs as the loop's first callback.
   *
   * @return what gives the run's result once the loop has ended; it may make assertions
   */
  Callable<T> start(ReferenceLoop loop) throws Exception;

  /** Runs at the end of each run, even of one that has failed. It may make assertions. */
  default void cleanUp() throws Exception {}
}
