package dev.loopspec.explore;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.reference.io.FileIo;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExplorerTest {
  private final Explorer explorer = Explorer.defaults();

  private static LoopProgram<List<Integer>> calls(int count) {
    return loop -> {
      List<Integer> order = new ArrayList<>();
      IntStream.range(0, count)
          .forEach(number -> loop.runBlocking(() -> number, result -> order.add(result.get())));
      return () -> order;
    };
  }

  @Test
  void theExampleOfTheManualHasTwoResults() {
    Exploration<List<String>> found =
        Explorer.defaults()
            .explore(
                loop -> {
                  Executor pool = Explorer.newExecutor(loop);
                  List<String> order = new ArrayList<>();
                  loop.setTimeout(() -> order.add("timeout"), Duration.ofSeconds(1));
                  pool.execute(() -> order.add("task"));
                  return () -> order;
                });
    assertEquals(
        Set.of(List.of("task", "timeout"), List.of("timeout", "task")), found.results().keySet());
  }

  @Test
  void itGivesEachResultWithItsReplay() {
    Exploration<List<Integer>> found = explorer.explore(calls(3));
    assertTrue(found.exhaustive());
    assertEquals(6, found.results().size());
    found
        .results()
        .forEach(
            (result, replay) ->
                assertEquals(
                    Set.of(result), explorer.replay(replay).explore(calls(3)).results().keySet()));
  }

  @Test
  void callsOnOneFileRunInEitherOrder(@TempDir Path folder) {
    Path file = folder.resolve("data");
    Exploration<String> found =
        explorer.explore(
            loop -> {
              Files.writeString(file, "old");
              String[] read = {""};
              FileIo.write(loop, file, "new".getBytes(StandardCharsets.UTF_8));
              FileIo.read(loop, file)
                  .thenAccept(bytes -> read[0] = new String(bytes, StandardCharsets.UTF_8));
              return () -> read[0];
            });
    assertEquals(Set.of("old", "new"), found.results().keySet());
  }

  @Test
  void aFailureNamesTheTwoTasksWhoseOrderMatters() {
    String message =
        assertThrows(
                ScheduleFailure.class,
                () ->
                    explorer.explore(
                        loop -> {
                          Executor pool = Explorer.newExecutor(loop);
                          boolean[] written = {false};
                          pool.execute(() -> {});
                          pool.execute(() -> written[0] = true);
                          pool.execute(() -> assertTrue(written[0]));
                          return () -> true;
                        }))
            .getMessage();
    assertTrue(
        message.contains("[B] task 3 (line ") && message.contains("[A] task 2 (line "), message);
    assertTrue(message.contains("| pool.execute(() -> written[0] = true);"), message);
  }

  @Test
  void eachMayIsTried() {
    Exploration<String> found =
        explorer.explore(
            loop -> {
              StringBuilder order = new StringBuilder();
              loop.onError(error -> {});
              loop.setImmediate(
                  () -> {
                    loop.nextTick(() -> order.append("tick "));
                    throw new IllegalStateException();
                  });
              loop.setImmediate(() -> order.append("next "));
              return order::toString;
            });
    assertEquals(Set.of("tick next ", "next tick "), found.results().keySet());
  }

  @Test
  void pastItsBudgetItSamplesBySeedAndSaysSo() {
    Explorer brief = explorer.schedules(500);
    Exploration<List<Integer>> found = brief.explore(calls(7));
    assertEquals(
        "Not every schedule was run. The explorer ran the 500 simplest, and then 100 random ones. The program has more schedules than the setting 'schedules' allows.",
        found.summary());
    assertEquals(found, brief.explore(calls(7)));
    assertFalse(found.results().equals(brief.seed(2).explore(calls(7)).results()));
  }

  @Test
  void aProgramThatIsNotRepeatableIsToldSo() {
    int[] runs = {0};
    for (LoopProgram<?> program :
        List.<LoopProgram<?>>of(
            loop -> () -> runs[0]++,
            loop -> {
              loop.runBlocking(() -> true, result -> {});
              loop.setTimeout(() -> assertTrue(runs[0]++ % 5 > 0), Duration.ZERO);
              return () -> true;
            })) {
      assertTrue(
          assertThrows(IllegalStateException.class, () -> explorer.explore(program))
              .getMessage()
              .startsWith("The program is not repeatable"));
    }
  }

  @Test
  void whatCannotEndIsNamed() {
    String waiting =
        assertThrows(
                ScheduleFailure.class,
                () ->
                    explorer.explore(
                        loop -> {
                          loop.whenComplete(new CompletableFuture<>(), reply -> {});
                          return () -> true;
                        }))
            .getMessage();
    assertTrue(waiting.contains("left waiting") && waiting.contains("ExplorerTest.java:"), waiting);
    String endless =
        assertThrows(
                ScheduleFailure.class,
                () ->
                    explorer.explore(
                        loop -> {
                          loop.nextTick(
                              new Runnable() {
                                @Override
                                public void run() {
                                  loop.nextTick(this);
                                }
                              });
                          return () -> true;
                        }))
            .getMessage();
    assertTrue(endless.contains("did not end within"), endless);
  }

  /** Prints how many schedules are run per second for a program with eight blocking calls. */
  @Test
  @Tag("benchmark")
  void speed() {
    LoopProgram<Integer> eight =
        loop -> {
          int[] state = {0};
          IntStream.range(0, 8)
              .forEach(
                  number ->
                      loop.runBlocking(
                          () -> number, result -> state[0] = (state[0] * 3 + number) % 7));
          return () -> state[0];
        };
    for (int round = 1; round <= 3; round++) {
      long start = System.nanoTime();
      Exploration<Integer> found = explorer.explore(eight);
      int runs = found.schedules() + found.sampled();
      System.out.printf(
          "round %d: %,d schedules, %,.0f a second%n",
          round, runs, runs * 1e9 / (System.nanoTime() - start));
      assertTrue(found.results().size() > 1);
    }
  }
}
