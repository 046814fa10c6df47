package dev.loopspec.internal.spec.check;

import static dev.loopspec.internal.spec.check.Kinds.JOBS;
import static dev.loopspec.internal.spec.check.Kinds.MICROTASKS;
import static dev.loopspec.internal.spec.check.Kinds.TICKS;
import static dev.loopspec.internal.spec.check.RuleDefinition.rule;
import static dev.loopspec.internal.spec.check.RuleId.DRAIN_AFTER_EACH_CALLBACK;
import static dev.loopspec.internal.spec.check.RuleId.DRAIN_MICROTASKS_IN_ORDER;
import static dev.loopspec.internal.spec.check.RuleId.DRAIN_MICROTASKS_TO_THE_END;
import static dev.loopspec.internal.spec.check.RuleId.DRAIN_TICKS_FIRST;
import static dev.loopspec.internal.spec.check.RuleId.DRAIN_TICKS_IN_ORDER;
import static dev.loopspec.internal.spec.check.RuleId.DRAIN_UNTIL_EMPTY;
import static dev.loopspec.scenario.Trace.Ending.STALLED;

import dev.loopspec.scenario.Kind;
import java.util.List;

/** The rules for ticks and microtasks. */
final class DrainRules {

  static final List<RuleDefinition> ALL =
      List.of(
          rule(DRAIN_AFTER_EACH_CALLBACK)
              .refusesToGoOn(m -> m.past.lastJob == null && refusesForJobs(m))
              .refusesToLeave(
                  Stage.CHECK,
                  m -> m.past.lastJob == null && !m.at.heldByError && refusesForJobs(m))
              .refusesEnding(
                  m ->
                      m.endsAs(STALLED)
                          && !m.past.isEnding()
                          && m.past.any(
                              job ->
                                  job.waiting
                                      && JOBS.contains(job.kind)
                                      && m.refuse(
                                          "the loop hung while %2$s was ready to run", job)))
              .places(JOBS)
              .keptBy(JOBS, m -> m.past.lastJob == null && m.beatsAnotherPhase()),
          rule(DRAIN_TICKS_FIRST)
              .refusesStart(
                  MICROTASKS, m -> m.past.lastJob != Kind.MICROTASK && m.refuseFor(m.past.ticks))
              .keptBy(TICKS, m -> !m.past.microtasks.isEmpty()),
          rule(DRAIN_MICROTASKS_TO_THE_END)
              .refusesStart(
                  TICKS, m -> m.past.lastJob == Kind.MICROTASK && m.refuseFor(m.past.microtasks))
              .keptBy(MICROTASKS, m -> m.past.lastJob == Kind.MICROTASK && !m.past.ticks.isEmpty()),
          rule(DRAIN_UNTIL_EMPTY)
              .refusesToGoOn(m -> m.past.lastJob != null && refusesForJobs(m))
              .refusesToLeave(
                  Stage.CHECK,
                  m -> m.past.lastJob != null && !m.at.heldByError && refusesForJobs(m))
              .keptBy(
                  JOBS,
                  m -> m.past.lastJob != null && m.work.newer == null && m.beatsAnotherPhase()),
          rule(DRAIN_TICKS_IN_ORDER)
              .refusesStart(TICKS, Move::refuseOutOfOrder)
              .keptBy(TICKS, m -> m.work.older == null && m.work.newer != null),
          rule(DRAIN_MICROTASKS_IN_ORDER)
              .refusesStart(MICROTASKS, m -> PromiseRules.refusesOutOfOrder(m, 0))
              .keptBy(MICROTASKS, m -> PromiseRules.keepsOrder(m, 0)));

  private DrainRules() {}

  private static boolean refusesForJobs(Move m) {
    return m.refuseFor(m.past.ticks) || m.refuseFor(m.past.microtasks);
  }
}
