package dev.loopspec.programs;

import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.spi.EventLoop;

/** The virtual clock changes no order. */
class VirtualClockConformanceTest extends StrictConformance {
  @Override
  protected EventLoop newLoop() {
    return ReferenceLoop.onVirtualClock();
  }
}
