package dev.loopspec.adapters;

import static dev.loopspec.spi.Capability.BEFORE_EXIT;
import static dev.loopspec.spi.Capability.UNREF_IMMEDIATE;
import static dev.loopspec.spi.Capability.UNREF_TIMER;

import dev.loopspec.spi.Capability;
import java.util.EnumSet;
import java.util.Set;

/**
 * Javet with the main script called directly, which lets it express unref'd work and {@code
 * 'beforeExit'}. It lacks the first timers pass: libuv makes that only when it is run to the end in
 * one call.
 */
public final class JavetDirectLoop extends JavetLoop {
  @Override
  public Set<Capability> capabilities() {
    Set<Capability> capabilities = super.capabilities();
    capabilities.addAll(EnumSet.of(UNREF_TIMER, UNREF_IMMEDIATE, BEFORE_EXIT));
    return capabilities;
  }

  /** A call from Java is no callback of Node's, so Node has to be asked for the drain after it. */
  @Override
  void start(Runnable main) {
    schedule("(f) => { f(); process._tickCallback(); }", main);
  }

  @Override
  public void onBeforeExit(Runnable handler) {
    schedule("(f) => process.on('beforeExit', f)", handler);
  }
}
