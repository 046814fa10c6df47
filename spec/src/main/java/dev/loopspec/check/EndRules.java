package dev.loopspec.check;

import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Kind;
import dev.loopspec.scenario.Trace;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules for how a loop ends, and for one that stalls. */
final class EndRules {
  private final Ledger ledger;
  private final Guards guards;
  private final DrainRules drain;
  private final Turn turn;
  private @Nullable Work beforeExit;
  private @Nullable Work exit;

  /** The rule by which the loop has to stop at once, if one does. */
  private @Nullable Rule stoppedBy;

  private boolean beforeExitRan;
  private boolean exitRan;

  EndRules(Ledger ledger, Guards guards, DrainRules drain, Turn turn) {
    this.ledger = ledger;
    this.guards = guards;
    this.drain = drain;
    this.turn = turn;
  }

  void installed(Work handler) {
    if (handler.kind == Kind.EXIT) {
      exit = handler;
    } else {
      beforeExit = handler;
    }
  }

  void stop(Rule by) {
    stoppedBy = stoppedBy == null ? by : stoppedBy;
  }

  /** Whether the loop is past running ordinary callbacks, given whether one comes next. */
  boolean isEnding(boolean goesOn) {
    Work rejection = ledger.rejections.first;
    if (rejection != null && !exitRan && endsLoopNow(rejection, goesOn)) {
      stop(Rule.ERRORS_UNHANDLED_ENDS_LOOP);
    }
    return stoppedBy != null || exitRan;
  }

  /** A report that ends the loop is no callback, so under a waiver only what follows can tell. */
  private boolean endsLoopNow(Work rejection, boolean goesOn) {
    if (guards.waives(Rule.REJECTIONS_AFTER_THE_DRAIN)) {
      return !goesOn && ledger.goesToErrorHandler(rejection);
    }
    return ledger.endsLoop(rejection)
        && drain.nextJob() == null
        && !(goesOn && drain.mayHaveBeenSkipped());
  }

  /** The rule that a callback breaks by beginning while the loop is ending, if any. */
  @Nullable Rule brokenBy(Work callback) {
    if (callback == exit && !exitRan) {
      exitRan = true;
      return null;
    }
    if (!exitRan) {
      return stoppedBy;
    }
    if (callback != ledger.microtasks.first || guards.waives(Rule.EXIT_HANDLER_RUNS_LAST)) {
      return Rule.EXIT_HANDLER_RUNS_LAST;
    }
    return stoppedBy;
  }

  boolean refusesBeforeExit(long time) {
    if (drain.refusesToEnd()) {
      return true;
    }
    boolean idle = turn.canReach(Stage.IDLE, time);
    turn.restart(idle);
    beforeExitRan = true;
    return !idle && !guards.waives(Rule.EXIT_BEFORE_EXIT);
  }

  /** Whether the loop cannot end here by itself; if it can, it is ending from here on. */
  boolean refusesNaturalEnd(long time) {
    exitRan = true;
    if (drain.refusesToEnd()) {
      return true;
    }
    if ((beforeExitRan && guards.waives(Rule.EXIT_BEFORE_EXIT))
        || (beforeExit != null && turn.canReach(Stage.OVER, time))) {
      return false;
    }
    if (!turn.canReach(Stage.IDLE, time)) {
      return true;
    }
    return guards.refuse(Rule.EXIT_BEFORE_EXIT, beforeExit);
  }

  /** Whether the loop cannot have ended after the whole trace. */
  boolean refusesEnded() {
    boolean handlerOwed = !exitRan;
    if (!isEnding(false) && refusesNaturalEnd(ledger.lastEnd + Trace.NEAR.toNanos())) {
      return true;
    }
    return handlerOwed
        ? guards.refuse(Rule.EXIT_HANDLER_RUNS_LAST, exit)
        : stoppedBy == null && guards.refuse(Rule.EXIT_MICROTASKS_RUN, ledger.microtasks.first);
  }

  /** Whether the loop had no right to fall silent for good. */
  boolean refusesStall() {
    if (isEnding(true)) {
      return guards.refuse(
          stoppedBy == null ? Rule.EXIT_HANDLER_RUNS_LAST : stoppedBy,
          null,
          "the loop did not end");
    }
    String stalled = "the loop stalled while %2$s was due";
    Work job = drain.nextJob();
    if (job != null) {
      return guards.refuse(Rule.DRAIN_AFTER_EACH_CALLBACK, job, stalled);
    }
    if (ledger.rejections.first != null) {
      return guards.refuse(Rule.REJECTIONS_AFTER_THE_DRAIN, ledger.rejections.first, stalled);
    }
    List<Work> due =
        Stream.of(Stage.PENDING, Stage.CHECK, Stage.CLOSE, Stage.POLL, Stage.TIMERS)
            .flatMap(
                stage ->
                    Stream.ofNullable(
                        ledger.find(work -> Stage.of(work.kind) == stage && isDue(work))))
            .toList();
    if (due.isEmpty()) {
      return !ledger.maybeAlive()
          && guards.refuse(
              Rule.EXIT_WHEN_IDLE, null, "the loop did not end, though nothing kept it alive");
    }
    // Any one of them should have woken the loop.
    return due.stream().anyMatch(work -> guards.refuse(wakingRule(work), work, stalled));
  }

  private boolean isDue(Work work) {
    if (!work.kind.isTimer()) {
      return work.hold == Work.Hold.SURELY;
    }
    // While other work holds the loop, poll wakes for an unref'd timer too.
    return ledger.surelyAlive()
        && !work.isFreeOf(Work.Freedom.MAY_BE_LOST)
        && work.deadline().delayMs() <= Trace.NEAR.toMillis();
  }

  private static Rule wakingRule(Work work) {
    Stage stage = Stage.of(work.kind);
    return stage == Stage.POLL
        ? Rule.POLL_WAKES_FOR_IO
        : stage == Stage.TIMERS ? Rule.POLL_WAKES_FOR_TIMERS : Rule.POLL_NO_WAIT_WITH_WORK;
  }
}
