package example;

import java.util.ArrayDeque;
import dev.loopspec.spi.Capability;
import dev.loopspec.spi.EventLoop;
import dev.loopspec.spi.Handle;
import java.util.Queue;
import java.util.Set;
/** A loop with ticks and immediates, and nothing else. */
public class MyLoop implements EventLoop {
  private final Queue<Runnable> ticks = new ArrayDeque<>();
  private final Queue<Runnable> immediates = new ArrayDeque<>();

  @Override
  public Set<Capability> capabilities() {
    return Set.of(Capability.TICK, Capability.IMMEDIATE, Capability.ENDS_WHEN_IDLE);
  }

  @Override
  public void run(Runnable main) {
    main.run();
    drain();
    while (!immediates.isEmpty()) {
      for (int left = immediates.size(); left > 0; left--) {
        immediates.remove().run();
        drain();
      }
    }
  }

  private void drain() {
    while (!ticks.isEmpty()) {
      ticks.remove().run();
    }
  }

  @Override
  public void nextTick(Runnable callback) {
    ticks.add(callback);
  }

  @Override
  public Handle setImmediate(Runnable callback) {
    immediates.add(callback);
    return Handle.NONE;
  }
}
