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
 * Hands a loop one {@code Runnable} for several callbacks, and one reason for several rejections. A
 * run of it counts as the one of them that Node would run next, so only callbacks whose order is
 * fixed, or free, can share.
 */
public final class SharedBodies {
  private static final Set<Kind> IN_ORDER =
      Set.of(Kind.TIMEOUT, Kind.IMMEDIATE, Kind.TICK, Kind.MICROTASK, Kind.READY, Kind.PENDING);

  /** These may complete in any order, so the one that began first will always do. */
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

    /** A run too many counts as the callback that left last. */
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
   * For each callback, the first that has the same body. Neighbours do not share, so that it shows
   * which of two entries a loop has cancelled.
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

  /** Close callbacks may run either way round, which is harmless only if they all run together. */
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

  /** A rejection that is handled late may or may not be reported. */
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

  /** Runs the callback that a handler is now due for. */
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
