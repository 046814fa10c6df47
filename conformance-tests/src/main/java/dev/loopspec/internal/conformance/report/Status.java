package dev.loopspec.internal.conformance.report;

import java.util.Locale;

/** What the kit found for one rule. */
public enum Status {
  /** A run tested the rule, and the loop kept it. */
  HELD,
  /** A MUST rule was broken. */
  BROKEN,
  /** The loop does not follow a SHOULD rule. */
  DIFFERS,
  /** The loop lacks a capability that every fixture needs, or the machine cannot measure it. */
  UNSUPPORTED,
  /** No run put it to the test. */
  INCONCLUSIVE;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
