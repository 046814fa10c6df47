package dev.loopspec.kit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.reference.promise.Promise;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** The example of the manual: a cache with a check-then-act bug, found, replayed and mended. */
class EveryOrderTest {
  static class Cache {
    final Map<String, String> values = new HashMap<>();
    int loads;

    void get(ReferenceLoop loop, String key) {
      if (!values.containsKey(key)) {
        loads++;
        Promise.ofBlocking(loop, () -> "value of " + key)
            .thenAccept(value -> values.put(key, value));
      }
    }
  }

  static class MendedCache extends Cache {
    final Map<String, Promise<String>> promises = new HashMap<>();

    @Override
    void get(ReferenceLoop loop, String key) {
      if (!promises.containsKey(key)) {
        loads++;
        promises.put(key, Promise.ofBlocking(loop, () -> "value of " + key));
      }
    }
  }

  static class Failing {
    @EveryOrder
    void loadsEachKeyOnce(ReferenceLoop loop) {
      Cache cache = new Cache();
      cache.get(loop, "a");
      loop.setTimeout(() -> cache.get(loop, "a"), Duration.ofSeconds(1));
      loop.onExit(() -> assertEquals(1, cache.loads));
    }

    @EveryOrder(replay = "c3x1-k3100")
    void replayed(ReferenceLoop loop) {
      loadsEachKeyOnce(loop);
    }
  }

  @EveryOrder
  void theMendedCacheLoadsEachKeyOnce(ReferenceLoop loop) {
    Cache cache = new MendedCache();
    cache.get(loop, "a");
    loop.setTimeout(() -> cache.get(loop, "a"), Duration.ofSeconds(1));
    loop.onExit(() -> assertEquals(1, cache.loads));
  }

  @Test
  void theBugIsFoundAndReplayedAsTheManualShows() throws IOException {
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request().selectors(selectClass(Failing.class)).build(),
            listener);
    List<String> messages =
        listener.getSummary().getFailures().stream()
            .map(
                failure ->
                    failure
                        .getException()
                        .getMessage()
                        .replaceAll("EveryOrderTest.java:\\d+", "Cache.java"))
            .sorted()
            .toList();
    assertEquals(2, messages.size());
    assertTrue(
        messages.get(0).startsWith("The program fails under this schedule."), messages.get(0));
    String shown = messages.get(1).substring(0, messages.get(1).indexOf("Report: file:"));
    assertTrue(
        Files.readString(Path.of("../docs/every-order.md"))
            .replaceAll("Cache(Test)?.java:\\d+", "Cache.java")
            .contains(shown),
        shown);
  }
}
