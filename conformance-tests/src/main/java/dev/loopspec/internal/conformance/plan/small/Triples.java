package dev.loopspec.internal.conformance.plan.small;

import dev.loopspec.internal.conformance.programs.Draft;
import dev.loopspec.internal.spec.edits.Edits;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Small scenarios that combine a handled error with two other features, such as a timeout that
 * refreshes itself and then throws. A loop's error-handling code often lacks a step that its normal
 * code path has.
 */
public final class Triples {
  private static final int DELAY_MS = 5;
  private static final List<Step.Op> CHANGES =
      List.of(Step.Op.CANCEL, Step.Op.REFRESH, Step.Op.UNREF, Step.Op.REF);
  private static final List<Kind> QUEUED =
      Stream.concat(Draft.QUEUES.stream(), Stream.of(Kind.TIMEOUT, Kind.IO)).toList();

  /**
   * Which callback cancels, refreshes, refs or unrefs the target timer or immediate, and which
   * callback throws. "Itself" and "its" refer to the target.
   */
  private enum Actor {
    ITSELF_AND_THEN_THROWS,
    ITS_TICK_WHICH_THEN_THROWS,
    ITS_MICROTASK_WHICH_THEN_THROWS,
    THE_HANDLER_OF_ITS_ERROR,
    AN_EARLIER_ONE_WHICH_THEN_THROWS
  }

  private Triples() {}

  /** Every scenario of this class. The caller drops those that the loop under test cannot run. */
  public static List<Scenario> all() {
    List<Draft> drafts = new ArrayList<>();
    for (Kind kind : List.of(Kind.TIMEOUT, Kind.INTERVAL, Kind.IMMEDIATE)) {
      for (Actor actor : Actor.values()) {
        for (List<Step.Op> changes : changesBy(actor, kind)) {
          drafts.add(changed(kind, actor, changes));
          Draft heldOpen = changed(kind, actor, changes);
          heldOpen.add(0, Kind.TIMEOUT, 4 * DELAY_MS);
          drafts.add(heldOpen);
        }
      }
    }
    for (Kind thrower : QUEUED.stream().filter(Kind::canThrow).toList()) {
      for (Kind kind : QUEUED) {
        drafts.add(scheduledAroundAnError(thrower, kind));
      }
    }
    return drafts.stream().map(Draft::scenario).map(Edits::labelled).toList();
  }

  private static List<List<Step.Op>> changesBy(Actor actor, Kind kind) {
    List<List<Step.Op>> lists = new ArrayList<>();
    for (Step.Op first : CHANGES) {
      lists.add(List.of(first));
      if (actor == Actor.ITSELF_AND_THEN_THROWS) {
        CHANGES.stream()
            .filter(second -> second != first)
            .forEach(second -> lists.add(List.of(first, second)));
      }
    }
    lists.removeIf(changes -> !Pairings.isPlayable(kind, changes, true));
    return lists;
  }

  private static Draft changed(Kind kind, Actor actor, List<Step.Op> changes) {
    Draft draft = new Draft();
    int earlier =
        actor == Actor.AN_EARLIER_ONE_WHICH_THEN_THROWS
            ? draft.add(0, kind.isTimer() ? Kind.TIMEOUT : kind, DELAY_MS)
            : 0;
    int target = draft.add(0, kind, DELAY_MS);
    int by =
        switch (actor) {
          case ITSELF_AND_THEN_THROWS -> target;
          case ITS_TICK_WHICH_THEN_THROWS -> draft.add(target, Kind.TICK);
          case ITS_MICROTASK_WHICH_THEN_THROWS -> draft.add(target, Kind.MICROTASK);
          case THE_HANDLER_OF_ITS_ERROR -> draft.add(target, Kind.ERROR);
          case AN_EARLIER_ONE_WHICH_THEN_THROWS -> earlier;
        };
    changes.forEach(change -> draft.step(by, change, target));
    if (actor != Actor.THE_HANDLER_OF_ITS_ERROR) {
      draft.add(by, Kind.ERROR);
    }
    return Pairings.withFurtherRuns(draft, target, changes);
  }

  /**
   * A callback schedules work and then throws, while another callback of its kind is waiting. The
   * error handler schedules more work.
   */
  private static Draft scheduledAroundAnError(Kind throwerKind, Kind kind) {
    Draft draft = new Draft();
    int thrower = draft.add(0, throwerKind);
    draft.add(0, throwerKind);
    draft.add(thrower, kind);
    draft.add(draft.add(thrower, Kind.ERROR), kind);
    return draft;
  }
}
