package dev.loopspec.internal.spec.check;

import static dev.loopspec.internal.spec.check.Kinds.MICROTASKS;
import static dev.loopspec.internal.spec.check.RuleDefinition.rule;
import static dev.loopspec.internal.spec.check.RuleId.PROMISES_ONE_QUEUE;
import static dev.loopspec.internal.spec.check.RuleId.PROMISES_STEPS;

import java.util.List;

/** The rules for the microtasks that promises queue. */
final class PromiseRules {

  static final List<RuleDefinition> ALL =
      List.of(
          rule(PROMISES_ONE_QUEUE)
              .refusesStart(MICROTASKS, m -> refusesOutOfOrder(m, 1))
              .keptBy(MICROTASKS, m -> keepsOrder(m, 1)),
          rule(PROMISES_STEPS)
              .refusesStart(MICROTASKS, m -> refusesOutOfOrder(m, 2))
              .keptBy(MICROTASKS, m -> keepsOrder(m, 2)));

  private PromiseRules() {}

  /**
   * Refuses a microtask that overtakes an older one, if exactly {@code promiseJobs} of the two come
   * from promises.
   */
  static boolean refusesOutOfOrder(Move m, int promiseJobs) {
    Work older = m.past.microtasks.first;
    for (int left = Move.MOST_RIVALS; left > 0 && older != null && older != m.work; left--) {
      if (promiseJobsAmong(older, m.work) == promiseJobs && m.refuseFor(older)) {
        return true;
      }
      older = older.newer;
    }
    return false;
  }

  /**
   * Whether the oldest microtask is beginning, and exactly {@code promiseJobs} of it and the next
   * one come from promises.
   */
  static boolean keepsOrder(Move m, int promiseJobs) {
    return m.work.older == null
        && m.work.newer != null
        && promiseJobsAmong(m.work, m.work.newer) == promiseJobs;
  }

  private static int promiseJobsAmong(Work one, Work other) {
    return (one.isPromiseJob ? 1 : 0) + (other.isPromiseJob ? 1 : 0);
  }
}
