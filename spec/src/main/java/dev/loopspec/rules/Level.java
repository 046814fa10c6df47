package dev.loopspec.rules;

import dev.loopspec.api.PublicApi;

/** How strictly a rule of the spec applies to an event loop. */
@PublicApi
public enum Level {
  /** Ordinary programs rely on the rule. A loop that breaks the rule fails the build. */
  MUST,
  /**
   * The rule describes a side effect of how Node is implemented. A loop that behaves differently
   * fails only if the {@code strict} setting is on.
   */
  SHOULD,
  /**
   * The rule allows several behaviours, because Node itself varies. The cause is a race, or a
   * difference between versions of Node.
   */
  MAY
}
