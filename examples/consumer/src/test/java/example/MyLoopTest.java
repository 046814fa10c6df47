package example;

import dev.loopspec.spi.EventLoop;
import dev.loopspec.kit.EventLoopConformance;
public class MyLoopTest extends EventLoopConformance {
  @Override
  protected EventLoop newLoop() {
    return new MyLoop();
  }
}
