package dev.loopspec.internal.spec.check;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One row of the table in {@link Excuses}. It says which other violations the checker ignores when
 * one rule is waived, which means assumed to be broken. A "refusal" is a rule's objection to one
 * step of the loop.
 */
final class Excuse {
  /**
   * A rule's priority for being blamed, when several rules would explain a failure equally well.
   */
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

  /**
   * When this rule is waived, also ignore each refusal by another rule for which {@code test} is
   * true.
   */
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
   * For a rule that says in which phase some callbacks run. When the rule is waived, every kind of
   * callback that belongs to that phase may run in any phase.
   */
  Excuse letsItsCallbacksRunAnywhere() {
    runsAnywhere = true;
    return this;
  }

  /**
   * Blame this rule first. The rule is about a special case, so its name tells the user more than
   * the name of a broad rule.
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
