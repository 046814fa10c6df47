package dev.loopspec.reference;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopspec.internal.reference.world.World;
import dev.loopspec.rules.Phase;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PhasesTest {
  private final List<Object> heard = new ArrayList<>();
  private final World real = new VirtualClockWorld(1, Duration.ofSeconds(30));
  private final ReferenceLoop loop = new ReferenceLoop(listening());

  private World listening() {
    return (World)
        Proxy.newProxyInstance(
            World.class.getClassLoader(),
            new Class<?>[] {World.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("enter")) {
                heard.add(arguments[0]);
              }
              return method.invoke(real, arguments);
            });
  }

  private Runnable note(String name) {
    return () -> heard.add(name);
  }

  @Test
  void theWorldHearsOfEachPhaseBeforeItsCallbacks() {
    loop.run(
        () -> {
          loop.queuePending(note("pending"));
          loop.startIo(() -> loop.queuePending(note("again"))).run();
          loop.setImmediate(note("immediate"));
          loop.queueClose(note("close"));
          loop.onBeforeExit(note("beforeExit"));
          loop.onExit(note("exit"));
        });
    assertEquals(
        "[MAIN, TIMERS, PENDING, pending, IDLE_PREPARE, POLL, PENDING, again, CHECK, immediate,"
            + " CLOSE, close, TIMERS, BEFORE_EXIT, beforeExit, EXIT, exit]",
        heard.stream()
            .map(one -> one instanceof Phase phase ? phase.name() : one)
            .toList()
            .toString());
  }

  @Test
  void anAbruptEndGoesStraightToExit() {
    loop.run(
        () -> {
          loop.setImmediate(note("never"));
          loop.onExit(note("exit"));
          loop.exit();
        });
    assertEquals(List.of(Phase.MAIN, Phase.EXIT, "exit"), heard);
  }
}
