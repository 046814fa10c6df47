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

  /** Drops the refusals of other rules that pass the test. */
  Excuse excuses(Predicate<Move> test) {
    always = test;
    return this;
  }

  /** Drops such refusals only from the point at which this rule has first refused the trace. */
  Excuse afterItsFirstViolationExcuses(Predicate<Move> test) {
    afterViolation = test;
    return this;
  }

  /** Lets the callbacks that the rule places, and the others of their phase, begin in any stage. */
  Excuse letsItsCallbacksRunAnywhere() {
    runsAnywhere = true;
    return this;
  }

  /** The rule is about a special case, so naming it tells the user more than naming another. */
  Excuse suspectedFirst() {
    suspicion = Suspicion.FIRST;
    return this;
  }

  /** The rule is broad: breaking it explains much that a narrower rule explains too. */
  Excuse suspectedLast() {
    suspicion = Suspicion.LAST;
    return this;
  }
}
