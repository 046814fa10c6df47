package dev.loopspec.kit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.loopspec.reference.ReferenceLoop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** The example of the manual: a race that is found, replayed and fixed. */
@SuppressWarnings("FutureReturnValueIgnored")
class EveryOrderTest {
  static class SearchBox {
    final AtomicReference<String> shown = new AtomicReference<>();

    String lookUp(String query) {
      return "results for " + query;
    }

    CompletableFuture<Void> type(String query, Executor pool) {
      return CompletableFuture.supplyAsync(() -> lookUp(query), pool).thenAccept(shown::set);
    }
  }

  static class FixedSearchBox extends SearchBox {
    final AtomicReference<String> latest = new AtomicReference<>();

    @Override
    CompletableFuture<Void> type(String query, Executor pool) {
      latest.set(query);
      return CompletableFuture.supplyAsync(() -> lookUp(query), pool)
          .thenAccept(
              answer -> shown.updateAndGet(old -> query.equals(latest.get()) ? answer : old));
    }
  }

  static class Failing {
    @EveryOrder
    void showsTheLatestAnswer(Executor pool, ReferenceLoop loop) {
      SearchBox box = new SearchBox();
      box.type("ja", pool);
      box.type("java", pool);
      loop.onExit(() -> assertEquals("results for java", box.shown.get()));
    }

    @EveryOrder(replay = "c1x1-f824077-k2949")
    void replayed(Executor pool, ReferenceLoop loop) {
      showsTheLatestAnswer(pool, loop);
    }
  }

  @EveryOrder(requireExhaustive = true)
  void theFixedBoxShowsTheLatestAnswer(Executor pool, ReferenceLoop loop) {
    SearchBox box = new FixedSearchBox();
    box.type("ja", pool);
    box.type("java", pool);
    loop.onExit(() -> assertEquals("results for java", box.shown.get()));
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
            .map(failure -> failure.getException().getMessage())
            .sorted()
            .toList();
    assertEquals(2, messages.size());
    assertTrue(
        messages.get(0).startsWith("The program fails under this schedule."), messages.get(0));
    String shown = messages.get(1).substring(0, messages.get(1).indexOf("Report: file:"));
    assertTrue(
        withoutNumbers(Files.readString(Path.of("../docs/every-order.md")))
            .contains(withoutNumbers(shown)),
        shown);
  }

  /** Line numbers change whenever this file is edited. */
  private static String withoutNumbers(String text) {
    return text.replaceAll("(line |java:| )\\d\\d\\b", "$1");
  }
}
