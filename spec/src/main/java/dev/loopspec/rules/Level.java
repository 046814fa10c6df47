package dev.loopspec.rules;

import dev.loopspec.api.PublicApi;

/** How strictly a rule binds. */
@PublicApi
public enum Level {
  /** Ordinary programs rely on it; breaking it fails the build. */
  MUST,
  /**
   * A side effect of how Node is written. A loop that does otherwise fails only under {@code
   * strict}.
   */
  SHOULD,
  /**
   * Node itself does not always do the same, because of a race or a difference between its
   * versions.
   */
  MAY
}
