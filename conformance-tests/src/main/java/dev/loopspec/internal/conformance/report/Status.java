package dev.loopspec.internal.conformance.report;

import java.util.Locale;

/** What the kit found for one rule. */
public enum Status {
  /** A run tested the rule, and the loop obeyed it. */
  HELD,
  /** A MUST rule was broken. */
  BROKEN,
  /** The loop does not follow a SHOULD rule. */
  DIFFERS,
  /**
   * Each of the rule's fixtures needs a capability that the loop lacks, or the rule needs a timing
   * measurement that could not be made.
   */
  UNSUPPORTED,
  /**
   * No run really tested the rule, for example because its scenarios already break another rule.
   */
  INCONCLUSIVE;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
