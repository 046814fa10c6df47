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
 * Gives a loop the same {@code Runnable} for several callbacks, and the same reason for several
 * rejections. When it runs, we assume that it is the callback that Node would run next. So
 * callbacks can share only if their order is either fixed or irrelevant.
 */
public final class SharedBodies {
  private static final Set<Kind> IN_ORDER =
      Set.of(Kind.TIMEOUT, Kind.IMMEDIATE, Kind.TICK, Kind.MICROTASK, Kind.READY, Kind.PENDING);

  /**
   * These kinds may complete in any order, so it is always valid to assume that the oldest one is
   * running.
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
     * The callback that is assumed to run next. If the loop runs the body too often, the extra run
     * counts as the callback that was removed last.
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
   * For each callback, the id of the first callback with the same body. Adjacent callbacks never
   * share a body, so that we can tell which of two entries a loop has cancelled.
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
   * Whether all close callbacks run in the same phase. They may run in either order, so only then
   * can they share a body.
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
   * Whether the rejections have a fixed order of reports. They do not if one is handled late,
   * because that one may or may not be reported.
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

  /** Runs the callback that this call of a handler stands for. */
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
