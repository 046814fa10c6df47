package dev.loopspec.adapters;

import dev.loopspec.kit.EventLoopConformance;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.verdict.Settings;

/** Javet is real Node, so a failure here is a fault of the kit's Java side or of the adapter. */
public class JavetLoopTest extends EventLoopConformance {
  /** Starting Node keeps a core busy, so only a few checks run at once. */
  static final int SIDE_BY_SIDE = 4;

  @Override
  protected EventLoop newLoop() {
    return new JavetLoop();
  }

  @Override
  protected Settings configure(Settings defaults) {
    return defaults.strict(true).scenarios(100).parallelism(SIDE_BY_SIDE);
  }
}
