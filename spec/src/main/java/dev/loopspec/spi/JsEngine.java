package dev.loopspec.spi;

import dev.loopspec.api.PublicApi;
import java.util.function.Consumer;

/**
 * A JavaScript engine that is embedded in Java, together with your implementations of functions
 * such as {@code setTimeout} and {@code process.nextTick}.
 *
 * <p>The kit creates a new engine for every script, and runs several at the same time. It detects
 * which of Node's globals the engine has. It interrupts the engine's thread only to stop a run that
 * it has given up on.
 */
@PublicApi
@FunctionalInterface
public interface JsEngine {
  /**
   * Runs a script in a fresh global scope, and then its callbacks until the loop is idle.
   *
   * @param source a classic script, not an ES module
   * @param print must be called, without buffering, with each line that the script prints with
   *     {@code console.log} or {@code print}
   * @throws Exception if an error ended the loop. The exception must contain the text of that
   *     error.
   */
  void run(String source, Consumer<String> print) throws Exception;
}
