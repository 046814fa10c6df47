package dev.loopspec.internal.spec.check;

import static dev.loopspec.internal.spec.check.Kinds.JOBS;
import static dev.loopspec.internal.spec.check.Kinds.MICROTASKS;
import static dev.loopspec.internal.spec.check.Kinds.TICKS;
import static dev.loopspec.internal.spec.check.RuleDefinition.must;
import static dev.loopspec.scenario.Trace.Ending.STALLED;

import dev.loopspec.scenario.Kind;
import java.util.List;

/** The rules for ticks and microtasks. */
final class DrainRules {

  static final List<RuleDefinition> ALL =
      List.of(
          must("drain.after-each-callback")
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
                                      && m.refuse("the loop stalled while %2$s was due", job)))
              .places(JOBS)
              .keptBy(JOBS, m -> m.past.lastJob == null && m.beatsAnotherPhase())
              // A drain that has just run all its jobs was not left out, so it owes its reports.
              .ifBrokenCovers(
                  m ->
                      m.isBy("drain.until-empty")
                          || (RejectionRules.isForLateReport(m)
                              && (m.past.lastJob == null || m.past.hasJobs()))),
          must("drain.ticks-first")
              .refusesStart(
                  MICROTASKS, m -> m.past.lastJob != Kind.MICROTASK && m.refuseFor(m.past.ticks))
              .keptBy(TICKS, m -> !m.past.microtasks.isEmpty()),
          must("drain.microtasks-to-the-end")
              .refusesStart(
                  TICKS, m -> m.past.lastJob == Kind.MICROTASK && m.refuseFor(m.past.microtasks))
              .keptBy(MICROTASKS, m -> m.past.lastJob == Kind.MICROTASK && !m.past.ticks.isEmpty()),
          must("drain.until-empty")
              .refusesToGoOn(m -> m.past.lastJob != null && refusesForJobs(m))
              .refusesToLeave(
                  Stage.CHECK,
                  m -> m.past.lastJob != null && !m.at.heldByError && refusesForJobs(m))
              .keptBy(
                  JOBS,
                  m -> m.past.lastJob != null && m.work.newer == null && m.beatsAnotherPhase())

              // What one drain left behind may wait for any later one.
              .ifBrokenCovers(
                  m ->
                      m.past.hasJobs()
                          && (m.past.lastJob != null
                              || m.past.ticks.hasBefore(m.past.phaseRank)
                              || m.past.microtasks.hasBefore(m.past.phaseRank))
                          && (m.isBy("drain.after-each-callback")
                              || RejectionRules.isForLateReport(m))),
          must("drain.ticks-in-order")
              .refusesStart(TICKS, Move::refuseOutOfOrder)
              .keptBy(TICKS, m -> m.work.older == null && m.work.newer != null),
          must("drain.microtasks-in-order")
              .refusesStart(MICROTASKS, m -> PromiseRules.refusesOutOfOrder(m, 0))
              .keptBy(MICROTASKS, m -> PromiseRules.keepsOrder(m, 0))
              .ifBrokenCovers(m -> m.isBy("promises.")));

  private DrainRules() {}

  private static boolean refusesForJobs(Move m) {
    return m.refuseFor(m.past.ticks) || m.refuseFor(m.past.microtasks);
  }
}
