package dev.loopspec.explore;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.reference.ReferenceLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * The search skips choices that cannot affect the program. These tests show that it loses no result
 * by doing so.
 */
class ReductionTest {
  private static final int PROGRAMS = Integer.getInteger("programs", 300);
  private static final int MOST_NODES = Integer.getInteger("nodes", 4);

  private enum Op {
    TASK,
    SCHEDULED,
    CALL,
    INERT_CALL,
    EMPTY_CALLBACK,
    STAGE,
    POST,
    TIMEOUT,
    UNREFD_TIMEOUT,
    IMMEDIATE,
    UNREFD_IMMEDIATE,
    TICK,
    CLOSE,
    BLOCK,
    CANCEL;

    boolean runsOnThePool() {
      return this == TASK || this == SCHEDULED || this == EMPTY_CALLBACK;
    }
  }

  private record Node(int id, Op op, int ms, List<Node> children) {}

  private static List<Node> randomProgram(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Node main = new Node(0, Op.IMMEDIATE, 0, new ArrayList<>());
    List<Node> parents = new ArrayList<>(List.of(main, main));
    for (int id = 1; id <= MOST_NODES; id++) {
      Node parent = parents.get(random.nextInt(parents.size()));
      List<Op> ops =
          parent.op.runsOnThePool()
              ? List.of(Op.TASK, Op.SCHEDULED, Op.POST)
              : List.of(Op.values());
      Node node =
          new Node(
              id,
              ops.get(random.nextInt(ops.size())),
              List.of(1, 3, 20, 100).get(random.nextInt(4)),
              new ArrayList<>());
      parent.children.add(node);
      if (node.op != Op.BLOCK && node.op != Op.CANCEL) {
        parents.add(node);
      }
    }
    return main.children;
  }

  private static final class Interpreter {
    final ReferenceLoop loop;
    final ScheduledExecutorService pool;
    final List<Integer> order = new ArrayList<>();
    Runnable cancelLastTimer = () -> {};

    Interpreter(ReferenceLoop loop) {
      this.loop = loop;
      this.pool = Explorer.newExecutor(loop);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    void start(Node node) {
      Runnable body =
          () -> {
            order.add(node.id);
            node.children.forEach(this::start);
          };
      Duration delay = Duration.ofMillis(node.ms);
      switch (node.op) {
        case TASK -> pool.execute(body);
        case SCHEDULED -> pool.schedule(body, node.ms, TimeUnit.MILLISECONDS);
        case CALL -> loop.runBlocking(() -> order.add(-node.id), result -> body.run());
        case INERT_CALL -> loop.runBlocking(() -> 1, result -> body.run());
        case EMPTY_CALLBACK -> loop.runBlocking(Executors.callable(body), result -> {});
        case STAGE ->
            loop.whenComplete(
                CompletableFuture.runAsync(() -> order.add(-node.id), pool), result -> body.run());
        case POST -> loop.executor().execute(body);
        case TIMEOUT -> cancelLastTimer = loop.setTimeout(body, delay)::cancel;
        case UNREFD_TIMEOUT -> loop.setTimeout(body, delay).unref();
        case IMMEDIATE -> loop.setImmediate(body);
        case UNREFD_IMMEDIATE -> loop.setImmediate(body).unref();
        case TICK -> loop.nextTick(body);
        case CLOSE -> loop.queueClose(body);
        case BLOCK -> loop.clock().block(delay);
        case CANCEL -> cancelLastTimer.run();
      }
    }
  }

  @Test
  void theReducedSearchFindsTheSameResultsAsTheFullOne() {
    int compared = 0;
    for (long seed = 1; seed <= PROGRAMS; seed++) {
      List<Node> main = randomProgram(seed);
      LoopProgram<List<Integer>> program =
          loop -> {
            Interpreter interpreter = new Interpreter(loop);
            main.forEach(interpreter::start);
            return () -> interpreter.order;
          };
      Explorer explorer =
          Explorer.defaults()
              .schedules(Integer.getInteger("schedules", 3000))
              .timeLimit(Duration.ofHours(1));
      Exploration<List<Integer>> full = explorer.withoutReductions().explore(program);
      Exploration<List<Integer>> reduced = explorer.explore(program);
      if (full.exhaustive()) {
        compared++;
        assertEquals(
            full.results().keySet(), reduced.results().keySet(), "seed " + seed + ": " + main);
        assertTrue(reduced.exhaustive());
      }
    }
    assertTrue(
        compared > PROGRAMS / 2, compared + " programs were small enough for the full search");
  }

  @Test
  void fourTasksTakeOneScheduleForEachOrderHoweverTheyAreSubmitted() {
    List<BiConsumer<ReferenceLoop, Runnable>> ways =
        List.of(
            (loop, task) -> Explorer.newExecutor(loop).execute(task),
            (loop, task) -> loop.runBlocking(() -> "done", result -> task.run()),
            (loop, task) -> loop.runBlocking(Executors.callable(task), result -> {}));
    for (BiConsumer<ReferenceLoop, Runnable> submit : ways) {
      Exploration<List<Integer>> found =
          Explorer.defaults()
              .explore(
                  loop -> {
                    List<Integer> order = new ArrayList<>();
                    IntStream.range(0, 4).forEach(id -> submit.accept(loop, () -> order.add(id)));
                    return () -> order;
                  });
      assertEquals(24, found.results().size());
      assertEquals(24, found.schedules());
    }
  }

  @Test
  void aTimerAddsNoScheduleBeyondItsOrders() {
    Exploration<List<Integer>> found =
        Explorer.defaults()
            .explore(
                loop -> {
                  List<Integer> order = new ArrayList<>();
                  IntStream.range(0, 4)
                      .forEach(id -> Explorer.newExecutor(loop).execute(() -> order.add(id)));
                  loop.setTimeout(() -> order.add(4), Duration.ofSeconds(1));
                  return () -> order;
                });
    assertEquals(120, found.results().size());
    assertEquals(120, found.schedules());
  }
}
