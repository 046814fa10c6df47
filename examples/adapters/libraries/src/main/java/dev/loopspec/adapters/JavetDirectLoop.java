package dev.loopspec.adapters;

import static dev.loopspec.spi.Capability.BEFORE_EXIT;
import static dev.loopspec.spi.Capability.UNREF_IMMEDIATE;
import static dev.loopspec.spi.Capability.UNREF_TIMER;

import dev.loopspec.spi.Capability;
import java.util.EnumSet;
import java.util.Set;

/**
 * A variant of {@link JavetLoop} (real Node inside the JVM) that calls the main script directly
 * from Java. That lets it support unref'd work and {@code 'beforeExit'}.
 *
 * <p>The drawback is that no timers phase runs before the loop's first iteration. libuv runs that
 * phase only when the whole loop is run in one call, and Javet runs one iteration per call.
 */
public final class JavetDirectLoop extends JavetLoop {
  @Override
  public Set<Capability> capabilities() {
    Set<Capability> capabilities = super.capabilities();
    capabilities.addAll(EnumSet.of(UNREF_TIMER, UNREF_IMMEDIATE, BEFORE_EXIT));
    return capabilities;
  }

  /**
   * Node does not treat a call from Java as a callback, so we have to ask it to run the ticks and
   * microtasks afterward.
   */
  @Override
  void start(Runnable main) {
    schedule("(f) => { f(); process._tickCallback(); }", main);
  }

  @Override
  public void onBeforeExit(Runnable handler) {
    schedule("(f) => process.on('beforeExit', f)", handler);
  }
}
