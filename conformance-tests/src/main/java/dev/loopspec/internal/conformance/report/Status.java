package dev.loopspec.internal.conformance.report;

import java.util.Locale;

/** What the kit found for one rule. */
public enum Status {
  /** It was put to the test, and kept. */
  HELD,
  /** A MUST rule was broken. */
  BROKEN,
  /** A SHOULD rule's natural alternative was seen. */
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
