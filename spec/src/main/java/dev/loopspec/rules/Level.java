package dev.loopspec.rules;

/** How strictly a rule binds. */
public enum Level {
  /** Ordinary programs rely on it; breaking it fails the build. */
  MUST,
  /** An accident of Node's code; the natural alternative fails only under {@code strict}. */
  SHOULD,
  /** A freedom: a race, or a difference among Node's versions. */
  MAY
}
