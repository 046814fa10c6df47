package dev.loopspec.internal.conformance.plan.small;

import dev.loopspec.internal.conformance.programs.Draft;
import dev.loopspec.internal.spec.edits.Edits;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Small scenarios that cover every pair of features. Each call to the loop is made from each kind
 * of callback. Each sequence of two changes (cancel, refresh, ref, unref) is applied to a timer or
 * an immediate: before it runs, while it runs, and after it has run. Random scenarios are not
 * enough, because which pairs they cover depends on the seed.
 */
public final class Pairings {
  private static final int HOUR_MS = 3_600_000;
  private static final int DELAY_MS = 5;
  private static final int WAITING = 4;

  /** The kinds of callback that are scheduled once and run once. */
  static final List<Kind> QUEUED =
      List.of(
          Kind.TIMEOUT,
          Kind.IMMEDIATE,
          Kind.TICK,
          Kind.MICROTASK,
          Kind.READY,
          Kind.IO,
          Kind.PENDING,
          Kind.CLOSE);

  private static final List<Kind> CALLERS =
      Stream.concat(
              QUEUED.stream(),
              Stream.of(Kind.MAIN, Kind.INTERVAL, Kind.ERROR, Kind.REJECTION, Kind.BEFORE_EXIT))
          .toList();
  private static final List<Step.Op> CHANGES =
      List.of(Step.Op.CANCEL, Step.Op.REFRESH, Step.Op.UNREF, Step.Op.REF);

  private enum State {
    WAITING,
    RUNNING,
    HAS_RUN
  }

  /**
   * Which other callback, if any, is queued when a timer or an immediate is changed. The other
   * callback detects a miscount: if the change makes the loop think that no work is left, the loop
   * ends before that callback has run.
   */
  private enum Beside {
    NOTHING,
    A_LATE_TIMER,
    ONE_MORE
  }

  /**
   * Whether the scenario also has a timer of an hour. The loop must neither wait for that timer nor
   * stay alive for it.
   */
  private enum FarTimer {
    NONE,
    UNREFED,
    CANCELLED_LAST,
    UNREFED_LAST
  }

  private final List<Scenario> scenarios = new ArrayList<>();

  private Pairings() {}

  /** Every scenario of this class. The caller drops those that the loop under test cannot run. */
  public static List<Scenario> all() {
    Pairings pairings = new Pairings();
    for (Kind caller : CALLERS) {
      pairings.addEndings(caller);
      pairings.addHandlers(caller);
      pairings.addUnrefedWork(caller);
      CHANGES.forEach(change -> pairings.addChangeToAPeer(caller, change));
      for (Kind kind : QUEUED) {
        for (FarTimer far : FarTimer.values()) {
          pairings.addLastWork(caller, kind, far);
        }
      }
    }
    for (Kind kind : List.of(Kind.TIMEOUT, Kind.INTERVAL, Kind.IMMEDIATE)) {
      for (State state : State.values()) {
        for (Step.Op first : CHANGES) {
          pairings.addChanges(kind, state, List.of(first));
          CHANGES.forEach(second -> pairings.addChanges(kind, state, List.of(first, second)));
        }
      }
    }
    List.of(Kind.TIMEOUT, Kind.IMMEDIATE).forEach(pairings::addTwoCancels);
    pairings.addEndingsInTheExitHandler();
    return pairings.scenarios.stream().map(Edits::labelled).toList();
  }

  /**
   * Schedules a callback of the given kind, and returns its id so that steps can be added to it.
   */
  private static int caller(Draft draft, Kind kind) {
    int id =
        kind == Kind.MAIN
            ? 0
            : draft.add(kind == Kind.ERROR ? draft.add(0, Kind.TIMEOUT) : 0, kind);
    if (kind == Kind.INTERVAL) {
      draft.step(id, Step.Op.CANCEL, id);
    }
    return id;
  }

  private void addLastWork(Kind callerKind, Kind kind, FarTimer far) {
    boolean holdsToTheEnd = far == FarTimer.CANCELLED_LAST || far == FarTimer.UNREFED_LAST;
    if (holdsToTheEnd
        && (callerKind == Kind.BEFORE_EXIT
            || (far == FarTimer.UNREFED_LAST && callerKind != Kind.MAIN))) {
      return;
    }
    Draft draft = new Draft();
    int timer = far == FarTimer.NONE ? 0 : draft.add(0, Kind.TIMEOUT, HOUR_MS);
    if (far == FarTimer.UNREFED) {
      draft.step(0, Step.Op.UNREF, timer);
    }
    int caller = caller(draft, callerKind);
    int last = draft.add(caller, kind);
    if (holdsToTheEnd) {
      draft.step(last, far == FarTimer.CANCELLED_LAST ? Step.Op.CANCEL : Step.Op.UNREF, timer);
    }
    scenarios.add((callerKind == Kind.BEFORE_EXIT ? draft.runsAgain(caller) : draft).scenario());
  }

  /**
   * Adds scenarios in which a callback of the given kind ends the loop, by exiting or throwing.
   * Other work is still waiting in that callback's own queue, and in the tick and microtask queues.
   */
  private void addEndings(Kind callerKind) {
    for (boolean byError : callerKind.canThrow() ? List.of(false, true) : List.of(false)) {
      Draft draft = new Draft();
      draft.add(0, Kind.EXIT);
      boolean hasPeers = QUEUED.contains(callerKind) || callerKind == Kind.REJECTION;
      if (callerKind == Kind.CLOSE) {
        draft.add(0, callerKind);
      }
      int caller = caller(draft, callerKind);
      if (hasPeers) {
        draft.add(0, callerKind);
      }
      List.of(Kind.TICK, Kind.MICROTASK).forEach(kind -> draft.add(caller, kind));
      end(draft, caller, byError);
      Scenario scenario = draft.scenario();
      scenarios.add(byError ? new Scenario(scenario.callbacks(), false, false) : scenario);
    }
  }

  private void addHandlers(Kind callerKind) {
    if (callerKind != Kind.BEFORE_EXIT) {
      Draft draft = new Draft();
      int caller = caller(draft, callerKind);
      List.of(Kind.EXIT, Kind.BEFORE_EXIT).forEach(kind -> draft.add(caller, kind));
      scenarios.add(draft.scenario());
    }
  }

  /** Scenarios in which the only work left is unref'd, and could run at once. */
  private void addUnrefedWork(Kind callerKind) {
    for (Kind kind : List.of(Kind.TIMEOUT, Kind.IMMEDIATE)) {
      Draft draft = new Draft();
      int caller = caller(draft, callerKind);
      draft.step(caller, Step.Op.UNREF, draft.add(caller, kind)).block(caller, DELAY_MS);
      scenarios.add((callerKind == Kind.BEFORE_EXIT ? draft.runsAgain(caller) : draft).scenario());
    }
  }

  /**
   * Adds a scenario with two timers of the same delay. The first timer, or a callback that it
   * schedules, cancels, refreshes, refs or unrefs the second timer.
   */
  private void addChangeToAPeer(Kind callerKind, Step.Op change) {
    if (callerKind == Kind.MAIN || callerKind == Kind.BEFORE_EXIT || callerKind == Kind.INTERVAL) {
      return;
    }
    Draft draft = new Draft();
    int first = draft.add(0, Kind.TIMEOUT, 2 * DELAY_MS);
    int peer = draft.block(0, DELAY_MS + 2).add(0, Kind.TIMEOUT, 2 * DELAY_MS);
    draft.add(0, Kind.TIMEOUT, 5 * DELAY_MS);
    draft.step(callerKind == Kind.TIMEOUT ? first : draft.add(first, callerKind), change, peer);
    scenarios.add(draft.runsAgain(peer).scenario());
  }

  /**
   * Scenarios that cancel any two of four queued callbacks, and then add a fifth. They catch a
   * linked list that keeps a stale link.
   */
  private void addTwoCancels(Kind kind) {
    for (int pair = 0; pair < WAITING * WAITING; pair++) {
      Draft draft = new Draft();
      IntStream.range(0, WAITING).forEach(count -> draft.add(0, kind, DELAY_MS));
      draft
          .step(0, Step.Op.CANCEL, 1 + pair / WAITING)
          .step(0, Step.Op.CANCEL, 1 + pair % WAITING)
          .add(0, kind, DELAY_MS);
      scenarios.add(draft.scenario());
    }
  }

  /**
   * Scenarios in which the exit handler throws or calls exit, for each way in which the loop can
   * end.
   */
  private void addEndingsInTheExitHandler() {
    for (int ending = 0; ending < 3; ending++) {
      for (boolean byError : List.of(false, true)) {
        Draft draft = new Draft();
        int handler = draft.add(0, Kind.EXIT);
        int last = draft.add(0, Kind.IMMEDIATE);
        if (ending > 0) {
          end(draft, last, ending == 1);
        }
        end(draft, handler, byError);
        // Skip the case in which the immediate throws and the exit handler then calls exit. Node
        // would not print the immediate's error, and the kit would mistake the exit status for a
        // crash.
        if (ending != 1 || byError) {
          scenarios.add(new Scenario(draft.scenario().callbacks(), false, false));
        }
      }
    }
  }

  private static void end(Draft draft, int by, boolean byError) {
    if (byError) {
      draft.add(by, Kind.ERROR);
    } else {
      draft.step(by, Step.Op.EXIT, 0);
    }
  }

  /**
   * Whether these changes can be applied to a callback of this kind. Two cases are ruled out. An
   * immediate cannot be refreshed. And a timeout that has run, is cleared and is then refreshed
   * triggers a bug in Node.
   */
  static boolean isPlayable(Kind kind, List<Step.Op> changes, boolean mayHaveRun) {
    return !(kind == Kind.IMMEDIATE && changes.contains(Step.Op.REFRESH))
        && !(kind == Kind.TIMEOUT
            && mayHaveRun
            && changes.equals(List.of(Step.Op.CANCEL, Step.Op.REFRESH)));
  }

  /**
   * A scenario must list each run of a callback, so this adds the later runs of the target timer. A
   * timeout gets one more run for each refresh. An interval gets a second run, in which it cancels
   * itself.
   */
  static Draft withFurtherRuns(Draft draft, int target, List<Step.Op> changes) {
    if (draft.kind(target) == Kind.INTERVAL) {
      return draft.runsAgain(target).step(target, Step.Op.CANCEL, target);
    }
    changes.stream().filter(Step.Op.REFRESH::equals).forEach(refresh -> draft.runsAgain(target));
    return draft;
  }

  private void addChanges(Kind kind, State state, List<Step.Op> changes) {
    if (!isPlayable(kind, changes, state != State.WAITING)) {
      return;
    }
    for (Beside beside : Beside.values()) {
      Draft draft = new Draft();
      int target = draft.add(0, kind, DELAY_MS);
      int by =
          switch (state) {
            case WAITING -> 0;
            case RUNNING -> target;
            case HAS_RUN ->
                draft.add(
                    kind == Kind.IMMEDIATE ? target : 0,
                    kind == Kind.IMMEDIATE ? kind : Kind.TIMEOUT,
                    DELAY_MS + 1);
          };
      changes.forEach(change -> draft.step(by, change, target));
      withFurtherRuns(draft, target, changes);
      if (beside == Beside.A_LATE_TIMER) {
        draft.add(0, Kind.TIMEOUT, 4 * DELAY_MS);
      } else if (beside == Beside.ONE_MORE) {
        draft.add(by, kind == Kind.IMMEDIATE ? kind : Kind.TIMEOUT, DELAY_MS);
      }
      scenarios.add(draft.scenario());
    }
  }
}
