package dev.loopspec.internal.harness.loop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LoopSubjectTest {
  @Test
  void anAnonymousAdapterIsNamedAfterTheClassAroundIt() {
    EventLoop loop =
        new EventLoop() {
          @Override
          public Set<Capability> capabilities() {
            return Set.of();
          }

          @Override
          public void run(Runnable main) {}
        };
    assertEquals("The loop in " + getClass().getName(), LoopSubject.of(() -> loop).name());
  }
}
