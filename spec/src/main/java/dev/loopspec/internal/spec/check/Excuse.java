package dev.loopspec.internal.spec.check;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One row of {@link Excuses}: what else may go wrong in a trace if one rule is broken. */
final class Excuse {
  /** Which rule is blamed where several would explain a trace equally well. */
  enum Suspicion {
    FIRST,
    USUAL,
    LAST
  }

  final RuleId rule;
  Predicate<Move> always = refusal -> false;
  @Nullable Predicate<Move> afterViolation;
  boolean runsAnywhere;
  Suspicion suspicion = Suspicion.USUAL;

  Excuse(RuleId rule) {
    this.rule = rule;
  }

  /** When this rule is waived, also ignore the refusals by other rules that match the test. */
  Excuse excuses(Predicate<Move> test) {
    always = test;
    return this;
  }

  /**
   * Like {@link #excuses}, but only for the part of the trace after this rule's first violation.
   */
  Excuse afterItsFirstViolationExcuses(Predicate<Move> test) {
    afterViolation = test;
    return this;
  }

  /**
   * When this rule is waived, its callbacks, and the others of the same phase, may run in any
   * phase.
   */
  Excuse letsItsCallbacksRunAnywhere() {
    runsAnywhere = true;
    return this;
  }

  /**
   * Prefer this rule when blaming. It is about a special case, so naming it tells the user more.
   */
  Excuse suspectedFirst() {
    suspicion = Suspicion.FIRST;
    return this;
  }

  /**
   * Blame this rule last. It is broad, and explains many failures that a narrower rule explains
   * too.
   */
  Excuse suspectedLast() {
    suspicion = Suspicion.LAST;
    return this;
  }
}
