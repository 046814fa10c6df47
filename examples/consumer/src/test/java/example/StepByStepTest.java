package example;

import dev.loopspec.spi.EventLoop;
import dev.loopspec.kit.EventLoopConformance;
import dev.loopspec.verdict.Settings;
public class StepByStepTest extends EventLoopConformance {
  @Override
  protected EventLoop newLoop() {
    return new MyLoop();
  }

  @Override
  protected Settings configure(Settings defaults) {
    return defaults.knownBroken("drain.after-each-callback");
  }
}
