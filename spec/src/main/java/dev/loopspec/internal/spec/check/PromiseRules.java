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
   * Refuses the starting microtask if it overtakes an older microtask. Promises may have queued
   * neither, one or both of the two microtasks, and each of these cases has its own rule. {@code
   * promiseJobs} (0, 1 or 2) says which case to check.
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
   * Whether the starting microtask is the oldest, and another microtask is queued right behind it.
   * Exactly {@code promiseJobs} (0, 1 or 2) of these two microtasks must come from promises.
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
