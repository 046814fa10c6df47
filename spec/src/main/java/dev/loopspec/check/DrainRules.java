package dev.loopspec.check;

import dev.loopspec.rules.Rule;
import dev.loopspec.scenario.Kind;
import org.jspecify.annotations.Nullable;

/** The rules for ticks, microtasks and unhandled rejections, which no phase changes. */
final class DrainRules {
  private final Ledger ledger;
  private final Guards guards;

  /** The last job was a microtask. Its error handler is part of that queue, and changes nothing. */
  private boolean inMicrotasks;

  /** Under a waiver, the error handler may have run from either queue. */
  private boolean inEitherQueue;

  /** Part of the drain after the last callback of a phase has run. */
  private boolean begun;

  /** After a handled error, one callback of a phase may come before the rest of the drain. */
  private boolean mayBeDeferred;

  /** Under a waiver, the loop went on and left something undrained. */
  private boolean leftBehind;

  /** Rejections before this rank are reported together. */
  private long batchBefore = -1;

  DrainRules(Ledger ledger, Guards guards) {
    this.ledger = ledger;
    this.guards = guards;
  }

  /** Whether the loop may have gone on through its phases since the drain was due. */
  boolean mayHaveDrifted() {
    return mayBeDeferred
        || leftBehind
        || guards.waives(Rule.DRAIN_AFTER_EACH_CALLBACK)
        || (ledger.rejections.first != null && guards.waives(Rule.REJECTIONS_AFTER_THE_DRAIN));
  }

  /** What a deferred drain has yet to run. No later than the next check phase, it must. */
  @Nullable Work deferredJob() {
    return !mayBeDeferred || guards.waives(Rule.DRAIN_UNTIL_EMPTY)
        ? null
        : nextJob() != null || guards.waives(Rule.REJECTIONS_AFTER_THE_DRAIN)
            ? nextJob()
            : ledger.rejections.first;
  }

  /** Whether the drain must go on before the loop falls idle. */
  boolean refusesToEnd() {
    mayBeDeferred = false;
    return refusesToYield();
  }

  void errorHandled(Kind thrower) {
    inEitherQueue = guards.waives(Rule.ERRORS_HANDLER_RUNS_NEXT);
    mayBeDeferred |= thrower != Kind.MAIN && thrower != Kind.MICROTASK;
  }

  /** The next tick or microtask, if any is waiting. */
  @Nullable Work nextJob() {
    return ledger.ticks.first != null ? ledger.ticks.first : ledger.microtasks.first;
  }

  /** Whether a tick, a microtask or a report of a rejection cannot begin now. */
  boolean refuses(Work job) {
    boolean refused =
        job.line != null
            && switch (job.kind) {
              case TICK -> refusesTick(job);
              case MICROTASK -> refusesMicrotask(job);
              default -> refusesReport(job);
            };
    inMicrotasks = job.kind == Kind.MICROTASK;
    inEitherQueue = ledger.goesToErrorHandler(job) && guards.waives(Rule.ERRORS_HANDLER_RUNS_NEXT);
    mayBeDeferred = false;
    begun = true;
    return refused;
  }

  private boolean refusesTick(Work tick) {
    return guards.refuse(Rule.DRAIN_TICKS_IN_ORDER, ledger.ticks.aheadOf(tick))
        || (inMicrotasks
            && guards.refuse(Rule.DRAIN_MICROTASKS_TO_THE_END, ledger.microtasks.first))
        || splitsBatch();
  }

  private boolean refusesMicrotask(Work microtask) {
    return guards.refuse(Rule.DRAIN_MICROTASKS_IN_ORDER, ledger.microtasks.aheadOf(microtask))
        || (!inMicrotasks
            && !inEitherQueue
            && guards.refuse(Rule.DRAIN_TICKS_FIRST, ledger.ticks.first))
        || splitsBatch();
  }

  private boolean splitsBatch() {
    return !guards.waives(Rule.REJECTIONS_AFTER_THE_DRAIN)
        && guards.refuse(Rule.REJECTIONS_TOGETHER, ledger.rejections.firstBefore(batchBefore));
  }

  private boolean refusesReport(Work rejection) {
    boolean inBatch = rejection.queued < batchBefore;
    if (!inBatch) {
      batchBefore = ledger.rank;
    }
    return guards.refuse(Rule.REJECTIONS_AFTER_THE_DRAIN, ledger.rejections.aheadOf(rejection))
        || (!inBatch && guards.refuse(Rule.REJECTIONS_AFTER_THE_DRAIN, nextJob()));
  }

  /** Whether a waiver accounts for what is waiting: not if a drain has just run all its jobs. */
  boolean mayHaveBeenSkipped() {
    return guards.waives(Rule.DRAIN_AFTER_EACH_CALLBACK) && !(begun && nextJob() == null);
  }

  /** Whether the drain must go on before the loop does. */
  boolean refusesToYield() {
    Work job = nextJob();
    boolean excused =
        mayBeDeferred
            || mayHaveBeenSkipped()
            || ((begun || leftBehind) && job != null && guards.waives(Rule.DRAIN_UNTIL_EMPTY));
    boolean refused =
        !excused
            && (guards.refuse(begun ? Rule.DRAIN_UNTIL_EMPTY : Rule.DRAIN_AFTER_EACH_CALLBACK, job)
                || guards.refuse(Rule.REJECTIONS_AFTER_THE_DRAIN, ledger.rejections.first));
    leftBehind = !mayBeDeferred && (job != null || ledger.rejections.first != null);
    mayBeDeferred = false;
    inMicrotasks = false;
    inEitherQueue = false;
    begun = false;
    return refused;
  }
}
