package dev.loopspec.internal.spec.play;

import dev.loopspec.scenario.Callback;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tests that a loop copes with getting the same object more than once. Several callbacks are passed
 * to the loop as one shared {@code Runnable}, their "body". Likewise, several rejections share one
 * reason.
 *
 * <p>When the loop runs a shared body, we cannot see which callback the loop meant. We assume that
 * it meant the callback that Node would run next. So callbacks can share a body only if their order
 * is either fixed or irrelevant.
 */
public final class SharedBodies {
  private static final Set<Kind> IN_ORDER =
      Set.of(Kind.TIMEOUT, Kind.IMMEDIATE, Kind.TICK, Kind.MICROTASK, Kind.READY, Kind.PENDING);

  /**
   * Callbacks of these kinds may run in any order, so it is always valid to assume that the oldest
   * callback is the one running.
   */
  private static final Set<Kind> ANY_ORDER = Set.of(Kind.IO, Kind.SOCKET);

  private record Likeness(Kind kind, double delayMs, int parity) {}

  private final class Body implements Runnable {
    final Deque<Integer> waiting = new ArrayDeque<>();
    int latest;
    @Nullable Throwable reason;

    @Override
    public void run() {
      callbacks.accept(next());
    }

    /**
     * Returns the id of the callback that this run of the body is assumed to be. If the loop runs
     * the body too often, the extra run is attributed to the callback that last ran or was
     * cancelled.
     */
    private int next() {
      synchronized (SharedBodies.this) {
        latest = waiting.isEmpty() ? latest : waiting.remove();
        return latest;
      }
    }
  }

  private final Scenario scenario;
  private final int[] firsts;
  private final IntConsumer callbacks;
  private final Map<Integer, Body> bodies = new HashMap<>();

  SharedBodies(Scenario scenario, IntConsumer callbacks) {
    this.scenario = scenario;
    this.firsts = firstsOf(scenario);
    this.callbacks = callbacks;
  }

  /**
   * Returns, for each callback, the id of the first callback with the same body. Callbacks with
   * consecutive ids get different bodies. If two neighbours in a queue had the same body, we could
   * not tell which of them a loop has cancelled. Close callbacks cannot be cancelled, so they may
   * share a body even if their ids are consecutive.
   */
  public static int[] firstsOf(Scenario scenario) {
    Set<Integer> refreshed =
        scenario
            .steps()
            .filter(step -> step.op() == Step.Op.REFRESH)
            .map(Step::value)
            .collect(Collectors.toSet());
    boolean sharesCloses = areOfOnePhase(scenario);
    boolean sharesReasons = areReportedInOrder(scenario);
    Map<Likeness, Integer> firsts = new HashMap<>();
    return IntStream.range(0, scenario.size())
        .map(
            id -> {
              Callback callback = scenario.callback(id);
              boolean isClose = callback.kind() == Kind.CLOSE;
              boolean shares =
                  (isClose && sharesCloses)
                      || (callback.kind() == Kind.REJECTION && sharesReasons)
                      || ANY_ORDER.contains(callback.kind())
                      || (IN_ORDER.contains(callback.kind()) && !refreshed.contains(id));
              return shares
                  ? firsts.computeIfAbsent(
                      new Likeness(callback.kind(), callback.delayMs(), isClose ? 0 : id % 2),
                      likeness -> id)
                  : id;
            })
        .toArray();
  }

  /**
   * Whether all close callbacks are scheduled by one run of one callback, and so run in the same
   * close phase. Only then can they share a body. A loop may run the callbacks of one phase newest
   * first or oldest first. If the callbacks were spread over several phases, we could not tell
   * which of them a run of the body stood for.
   */
  private static boolean areOfOnePhase(Scenario scenario) {
    return scenario.callbacks().stream()
            .flatMap(callback -> callback.runs().stream())
            .filter(
                run ->
                    run.stream()
                        .anyMatch(
                            step ->
                                step.op() == Step.Op.SCHEDULE
                                    && scenario.kind(step.value()) == Kind.CLOSE))
            .count()
        == 1;
  }

  /**
   * Whether the order in which the rejections are reported is fixed. The order is not fixed if a
   * callback other than the main script attaches a handler to a rejected promise. That rejection
   * may or may not be reported.
   */
  private static boolean areReportedInOrder(Scenario scenario) {
    return !scenario.hearsOfLateHandling()
        && scenario.callbacks().stream()
            .skip(1)
            .flatMap(callback -> callback.runs().stream())
            .flatMap(List::stream)
            .noneMatch(
                step ->
                    step.op() == Step.Op.CANCEL && scenario.kind(step.value()) == Kind.REJECTION);
  }

  /** The reason for a rejection that has been scheduled. */
  synchronized Throwable reasonOf(int id) {
    Body body = bodyOf(id);
    body.reason = body.reason == null ? new ScenarioError(id) : body.reason;
    return body.reason;
  }

  /**
   * Called when the loop calls a handler for errors or rejections. Runs the next waiting callback
   * among those that share a body with callback {@code id}.
   */
  void handle(int id) {
    bodyOf(id).run();
  }

  private synchronized Body bodyOf(int id) {
    return bodies.computeIfAbsent(firsts[id], first -> new Body());
  }

  /** The body for a callback that is being scheduled. */
  synchronized Runnable scheduled(int id) {
    Body body = bodyOf(id);
    body.latest = body.latest == 0 ? id : body.latest;
    if (scenario.kind(id) == Kind.CLOSE) {
      body.waiting.addFirst(id);
    } else {
      body.waiting.addLast(id);
    }
    return body;
  }

  synchronized void cancelled(int id) {
    Body body = bodyOf(id);
    if (body.waiting.remove(id)) {
      body.latest = id;
    }
  }
}
