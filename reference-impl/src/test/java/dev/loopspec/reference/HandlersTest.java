package dev.loopspec.reference;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopspec.spi.Handle;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HandlersTest {
  private final ReferenceLoop loop = ReferenceLoop.onVirtualClock();
  private final List<String> seen = new ArrayList<>();

  @Test
  void everyHandlerOfAnEventRunsInTheOrderOfRegistration() {
    loop.run(
        () -> {
          for (String name : List.of("1", "2")) {
            loop.onError(error -> seen.add("error" + name));
            loop.onUnhandledRejection(error -> seen.add("rejection" + name));
            loop.onRejectionHandled(error -> seen.add("handled" + name));
            loop.onBeforeExit(() -> seen.add("idle" + name));
            loop.onExit(() -> seen.add("exit" + name));
          }
          Handle rejection = loop.reject(new IllegalStateException());
          loop.setImmediate(
              () -> {
                rejection.cancel();
                throw new IllegalStateException();
              });
        });
    assertEquals(
        "rejection1 rejection2 error1 error2 handled1 handled2 idle1 idle2 exit1 exit2",
        String.join(" ", seen));
  }

  @Test
  void noTickRunsBetweenTwoHandlersAndExitSkipsTheRest() {
    loop.run(
        () -> {
          loop.onBeforeExit(() -> loop.nextTick(() -> seen.add("tick")));
          loop.onBeforeExit(() -> seen.add("second"));
          loop.onExit(loop::exit);
          loop.onExit(() -> seen.add("skipped"));
        });
    assertEquals(List.of("second", "tick"), seen);
  }
}
