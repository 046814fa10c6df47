package dev.loopspec.internal.spec.check;

import dev.loopspec.scenario.Kind;
import org.jspecify.annotations.Nullable;

/**
 * The phases of the event loop, plus the points between phases that the checker has to tell apart.
 * They are listed in the order of the diagram in the spec.
 */
enum Stage {
  /** After the main script. */
  START,
  /** After the beforeExit handler. */
  RESTART,
  FIRST_TIMERS,
  PENDING,
  POLL,
  PENDING_AGAIN,
  /** After the pending callbacks that follow the poll phase, and before the check phase. */
  BEFORE_CHECK,
  CHECK,
  CLOSE,
  TIMERS,
  /** Nothing keeps the loop alive; beforeExit comes next. */
  IDLE,
  /** The loop is still not alive after beforeExit, so it ends. */
  OVER;

  /**
   * The phase in which this kind of callback runs, or null if the kind has no phase, like a tick.
   */
  static @Nullable Stage of(Kind kind) {
    return switch (kind) {
      case TIMEOUT, INTERVAL -> TIMERS;
      case PENDING -> PENDING;
      case READY, IO, SOCKET -> POLL;
      case IMMEDIATE -> CHECK;
      case CLOSE -> CLOSE;
      default -> null;
    };
  }

  /** Like {@link #of}, but it also gives a stage for the beforeExit handler. */
  static @Nullable Stage toRun(Kind kind) {
    return kind == Kind.BEFORE_EXIT ? IDLE : of(kind);
  }

  /**
   * The phase that this stage belongs to. For example, the first timers phase belongs to TIMERS.
   */
  Stage phase() {
    return this == FIRST_TIMERS ? TIMERS : this == PENDING_AGAIN ? PENDING : this;
  }

  /**
   * Whether the loop passes through this stage without reading its clock or checking whether it is
   * alive.
   */
  boolean isInTheMiddleOfATurn() {
    return this == PENDING
        || this == POLL
        || this == BEFORE_CHECK
        || this == CHECK
        || this == CLOSE;
  }

  /** The next stage if the loop keeps running, or null if there is none. */
  @Nullable Stage next() {
    return switch (this) {
      case START, RESTART -> FIRST_TIMERS;
      case FIRST_TIMERS, TIMERS -> PENDING;
      case PENDING -> POLL;
      case POLL, PENDING_AGAIN -> BEFORE_CHECK;
      case BEFORE_CHECK -> CHECK;
      case CHECK -> CLOSE;
      case CLOSE -> TIMERS;
      case IDLE, OVER -> null;
    };
  }

  /**
   * The stage that follows if the loop finds, after this stage, that nothing keeps it alive. It is
   * null if the loop does not check for that after this stage.
   */
  @Nullable Stage end() {
    return this == START || this == TIMERS ? IDLE : this == RESTART ? OVER : null;
  }
}
