package dev.loopspec.explore;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.reference.ReferenceLoop;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@SuppressWarnings("FutureReturnValueIgnored")
class ExecutorAndClockTest {
  interface Program {
    void start(ReferenceLoop loop, ScheduledExecutorService pool, StringBuilder out);
  }

  private static Exploration<String> explore(Explorer explorer, Program program) {
    return explorer.explore(
        loop -> {
          StringBuilder out = new StringBuilder();
          program.start(loop, Explorer.newExecutor(loop), out);
          return out::toString;
        });
  }

  private static Set<String> outputs(Program program) {
    return explore(Explorer.defaults(), program).results().keySet();
  }

  private static ScheduleFailure failure(Program program) {
    return assertThrows(ScheduleFailure.class, () -> outputs(program));
  }

  @Test
  void noTaskRunsInsideTheCallThatSubmitsIt() {
    assertEquals(
        Set.of("-ab", "-ba"),
        outputs(
            (loop, pool, out) -> {
              pool.submit(() -> out.append("a"));
              loop.runBlocking(() -> out.append("b"), result -> {});
              out.append("-");
            }));
  }

  @Test
  void scheduledTasksGoByTheirDeadlinesGiveOrTakeThePause() {
    assertEquals(
        Set.of("abc", "bac"),
        outputs(
            (loop, pool, out) -> {
              pool.schedule(() -> out.append("c"), 2, SECONDS);
              pool.schedule(() -> out.append("b"), 1003, MILLISECONDS);
              pool.schedule(() -> out.append("a"), 1, SECONDS);
            }));
  }

  @Test
  void aSlowTaskLosesToATimeoutUnlessItCancelsThatFirst() {
    assertEquals(
        Set.of("reply ", "timeout reply "),
        outputs(
            (loop, pool, out) -> {
              ScheduledFuture<?> timeout =
                  pool.schedule(() -> out.append("timeout "), 1, TimeUnit.HOURS);
              pool.execute(
                  () -> {
                    timeout.cancel(true);
                    out.append("reply ");
                  });
            }));
  }

  @Test
  void aScheduledTaskCanBeLateForATimerButNotEarly() {
    assertEquals(
        Set.of("aTb", "Tab"),
        outputs(
            (loop, pool, out) -> {
              pool.schedule(() -> out.append("a"), 1, SECONDS);
              loop.setTimeout(() -> out.append("T"), Duration.ofSeconds(2));
              pool.schedule(() -> out.append("b"), 3, SECONDS);
            }));
  }

  @Test
  void theClockShowsHowLongATaskTookAndTheSearchSaysThatItTriedOnlySomeTimes() {
    Exploration<String> found =
        explore(
            Explorer.defaults(),
            (loop, pool, out) -> {
              Clock clock = Explorer.clock(loop);
              Instant start = clock.instant();
              pool.schedule(
                  () -> {
                    long seconds = Duration.between(start, clock.instant()).toSeconds();
                    out.append(
                        seconds < 2
                            ? "early"
                            : seconds < 50 ? "fresh" : seconds < 60 ? "stale" : "expired");
                  },
                  2,
                  SECONDS);
            });
    assertEquals(Set.of("fresh", "stale", "expired"), found.results().keySet());
    assertEquals(List.of(Omission.CLOCK.sentence), found.reasons());
  }

  @Test
  void aSlowTaskDoesNotMakeLaterTimersLate() {
    assertEquals(
        Set.of("ab"),
        outputs(
            (loop, pool, out) -> {
              loop.setTimeout(() -> {}, Duration.ofHours(1));
              loop.runBlocking(
                  () -> 1,
                  result -> {
                    loop.setTimeout(
                        () -> loop.setTimeout(() -> out.append("a"), Duration.ofMillis(100)),
                        Duration.ofMillis(100));
                    loop.setTimeout(() -> out.append("b"), Duration.ofSeconds(1));
                  });
            }));
  }

  private static void turns(ReferenceLoop loop, BooleanSupplier goesOn, Runnable end) {
    loop.setImmediate(goesOn.getAsBoolean() ? () -> turns(loop, goesOn, end) : end);
  }

  @Test
  void aFiniteChainOfImmediatesBeatsALongTimeoutAndAnEndlessOneReachesIt() {
    assertEquals(
        Set.of("chain timeout"),
        outputs(
            (loop, pool, out) -> {
              int[] left = {50_000};
              loop.setTimeout(() -> out.append("timeout"), Duration.ofMillis(500));
              turns(loop, () -> left[0]-- > 0, () -> out.append("chain "));
            }));
    assertEquals(
        Set.of("timeout chain"),
        outputs(
            (loop, pool, out) -> {
              loop.setTimeout(() -> out.append("timeout "), Duration.ofMillis(500));
              turns(loop, () -> out.length() == 0, () -> out.append("chain"));
            }));
  }

  @Test
  void aPeriodicTaskRunsUntilItIsCancelledOrNothingElseIsLeft() {
    assertEquals(
        Set.of("ppp"),
        outputs(
            (loop, pool, out) -> {
              pool.scheduleAtFixedRate(() -> out.append("p"), 1, 1, SECONDS);
              pool.schedule(pool::shutdown, 3500, MILLISECONDS);
            }));
    Exploration<String> endless =
        explore(
            Explorer.defaults().schedules(50),
            (loop, pool, out) -> pool.scheduleWithFixedDelay(() -> {}, 0, 1, SECONDS));
    assertEquals(List.of(Omission.PERIODIC.sentence), endless.reasons());
  }

  @Test
  void anExecutorThatIsShutDownFinishesItsTasksAndRefusesMore() {
    assertEquals(
        Set.of("a true"),
        outputs(
            (loop, pool, out) -> {
              pool.execute(() -> out.append("a "));
              pool.shutdown();
              assertThrows(RejectedExecutionException.class, () -> pool.execute(() -> {}));
              assertFalse(pool.isTerminated());
              loop.onExit(() -> out.append(pool.isTerminated()));
            }));
  }

  @Test
  void aTaskOfAnExitHandlerStillRuns() {
    assertEquals(
        Set.of("late"),
        outputs((loop, pool, out) -> loop.onExit(() -> pool.execute(() -> out.append("late")))));
  }

  @Test
  void aTaskReachesTheLoopOnlyThroughItsExecutorWhichKeepsTheOrder() {
    String message =
        failure((loop, pool, out) -> pool.execute(() -> loop.setImmediate(() -> {}))).getMessage();
    assertTrue(message.contains("setImmediate was called in a task"), message);
    assertEquals(
        Set.of("ab"),
        outputs(
            (loop, pool, out) ->
                pool.execute(
                    () ->
                        Stream.of("a", "b")
                            .forEach(text -> loop.executor().execute(() -> out.append(text))))));
  }

  @Test
  void samplingFindsThreeParticularTasksOfTwelveInOrder() {
    for (int seed = 1; seed <= 3; seed++) {
      Explorer explorer = Explorer.defaults().seed(seed).schedules(5000);
      ScheduleFailure found =
          assertThrows(
              ScheduleFailure.class,
              () ->
                  explore(
                      explorer,
                      (loop, pool, out) -> {
                        "abcdefghijkl"
                            .chars()
                            .forEach(name -> pool.execute(() -> out.appendCodePoint(name)));
                        loop.onExit(() -> assertFalse(out.toString().matches(".{5,}cba.*")));
                      }));
      assertTrue(found.getMessage().contains("sampled at random"), found.getMessage());
    }
  }

  @Test
  void aSearchStopsAtItsTimeLimitAndSaysSo() {
    Exploration<String> found =
        explore(
            Explorer.defaults().timeLimit(Duration.ofNanos(1)),
            (loop, pool, out) ->
                Stream.of("a", "b").forEach(text -> pool.execute(() -> out.append(text))));
    assertEquals(List.of(Omission.TIME.sentence), found.reasons());
  }

  @Test
  void theTimelineNamesTheLineOfEachStageAndShowsDurationsAndPauses() {
    int line = new Throwable().getStackTrace()[0].getLineNumber();
    List<ScheduleFailure.Moment> rows =
        failure(
                (loop, pool, out) -> {
                  CompletableFuture<Void> first = CompletableFuture.runAsync(() -> {}, pool);
                  first.thenRunAsync(() -> assertEquals(0, out.length()), pool);
                  pool.schedule(() -> out.append("timeout"), 3, SECONDS);
                })
            .timeline();
    String here = " (ExecutorAndClockTest.java:";
    assertEquals(
        List.of(
            "task 1" + here + (line + 4) + "), took 3,000 ms", "task 3" + here + (line + 5) + ")"),
        rows.stream().skip(2).map(ScheduleFailure.Moment::describe).toList());
    String paused =
        failure(
                (loop, pool, out) -> {
                  loop.setTimeout(() -> out.append("timeout"), Duration.ofMillis(2));
                  loop.setImmediate(() -> assertEquals(0, out.length()));
                })
            .getMessage();
    assertTrue(paused.contains("the thread pauses for 2 ms"), paused);
  }

  @Test
  void aReplayTextIsRefusedByAnotherProgram() {
    Function<Integer, Program> withTasks =
        count ->
            (loop, pool, out) -> {
              IntStream.range(0, count).forEach(id -> pool.execute(() -> out.append(id)));
              loop.onExit(() -> assertEquals('0', out.charAt(0)));
            };
    Explorer replay = Explorer.defaults().replay(failure(withTasks.apply(2)).replay());
    assertThrows(ScheduleFailure.class, () -> explore(replay, withTasks.apply(2)));
    for (int count : List.of(1, 3)) {
      String message =
          assertThrows(
                  IllegalArgumentException.class, () -> explore(replay, withTasks.apply(count)))
              .getMessage();
      assertTrue(message.contains("does not fit this program"), message);
    }
  }
}
