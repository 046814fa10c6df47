package dev.loopspec.internal.conformance.plan.small;

import dev.loopspec.internal.conformance.programs.Draft;
import dev.loopspec.internal.spec.edits.Edits;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Scenario;
import dev.loopspec.scenario.Step;
import java.util.ArrayList;
import java.util.List;

/**
 * Scenarios that bring a loop into some state, and then leave it with nothing to do but wait for
 * one timer. That timer is the last callback to run. The kit measures how late the timer runs, and
 * how much CPU time the loop uses while it waits.
 */
public final class IdleWaits {
  /** The delay of the timer that the loop waits for. */
  public static final int DELAY_MS = 60;

  /** How long a slow callback takes. */
  public static final int BUSY_MS = 20;

  private static final int HOUR_MS = 3_600_000;

  private IdleWaits() {}

  /** Every scenario of this class. The caller drops those that the loop under test cannot run. */
  public static List<Scenario> all() {
    List<Draft> drafts = new ArrayList<>();
    for (Kind kind : Pairings.QUEUED) {
      // After a slow callback, the loop must shorten its wait by the time that the callback took.
      // If other work wakes the loop early, it must go back to waiting until the timer is due.
      Draft busy = waiting();
      drafts.add(busy.block(busy.add(0, kind), BUSY_MS));
      Draft woken = waiting();
      woken.add(woken.add(0, Kind.TIMEOUT, BUSY_MS), kind);
      drafts.add(woken);
      Draft armedLate = new Draft();
      int arming = armedLate.add(0, kind);
      armedLate.block(arming, BUSY_MS).add(arming, Kind.TIMEOUT, DELAY_MS - BUSY_MS);
      drafts.add(armedLate);
    }
    drafts.add(waiting().block(0, BUSY_MS));
    for (Step.Op change : List.of(Step.Op.CANCEL, Step.Op.UNREF)) {
      for (Kind kind : List.of(Kind.TIMEOUT, Kind.IMMEDIATE)) {
        Draft changed = waiting();
        drafts.add(changed.step(0, change, changed.add(0, kind, BUSY_MS)));
      }
    }
    Draft refreshed = waiting();
    drafts.add(
        refreshed.step(refreshed.add(0, Kind.TIMEOUT, BUSY_MS), Step.Op.REFRESH, 1).runsAgain(1));
    Draft beforeFar = new Draft();
    int far = beforeFar.add(0, Kind.TIMEOUT, HOUR_MS);
    drafts.add(
        beforeFar.step(
            beforeFar.add(beforeFar.add(0, Kind.TIMEOUT), Kind.TIMEOUT, DELAY_MS),
            Step.Op.CANCEL,
            far));
    Draft repeating = new Draft();
    drafts.add(
        repeating
            .block(repeating.add(0, Kind.INTERVAL, DELAY_MS), BUSY_MS)
            .runsAgain(1)
            .step(1, Step.Op.CANCEL, 1));
    Draft afterError = waiting();
    afterError.add(afterError.add(0, Kind.TIMEOUT), Kind.ERROR);
    drafts.add(afterError);
    Draft slowHandler = waiting();
    drafts.add(
        slowHandler.block(slowHandler.add(slowHandler.add(0, Kind.TIMEOUT), Kind.ERROR), BUSY_MS));
    return drafts.stream().map(Draft::scenario).map(Edits::labelled).toList();
  }

  /** A scenario that only waits for one timeout. */
  public static Scenario plain(int delayMs) {
    Draft draft = new Draft();
    draft.add(0, Kind.TIMEOUT, delayMs);
    return Edits.labelled(draft.scenario());
  }

  private static Draft waiting() {
    Draft draft = new Draft();
    draft.add(0, Kind.TIMEOUT, DELAY_MS);
    return draft;
  }
}
