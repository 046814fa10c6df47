package dev.loopspec.internal.spec.check;

import dev.loopspec.scenario.Kind;
import org.jspecify.annotations.Nullable;

/** The places in a loop's life that a trace can tell apart, in the order of the spec's drawing. */
enum Stage {
  /** After the main script. */
  START,
  /** After the beforeExit handler. */
  RESTART,
  FIRST_TIMERS,
  PENDING,
  POLL,
  PENDING_AGAIN,
  /** Too late for pending, and in time for check. */
  BEFORE_CHECK,
  CHECK,
  CLOSE,
  TIMERS,
  /** Nothing keeps the loop alive; beforeExit comes next. */
  IDLE,
  /** Still nothing after beforeExit. */
  OVER;

  /** The phase in which work of a kind runs, or null if it belongs to none. */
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

  /** The same, with a stage for the beforeExit handler too. */
  static @Nullable Stage toRun(Kind kind) {
    return kind == Kind.BEFORE_EXIT ? IDLE : of(kind);
  }

  /** The phase that this stage is a case of. */
  Stage phase() {
    return this == FIRST_TIMERS ? TIMERS : this == PENDING_AGAIN ? PENDING : this;
  }

  /**
   * Whether the loop comes here without a look at its clock, and leaves without asking if it is
   * alive.
   */
  boolean isInTheMiddleOfATurn() {
    return this == PENDING
        || this == POLL
        || this == BEFORE_CHECK
        || this == CHECK
        || this == CLOSE;
  }

  /** What follows while the loop goes on, if it can. */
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

  /** What follows if the loop stops turning here, where it may ask whether it is alive. */
  @Nullable Stage end() {
    return this == START || this == TIMERS ? IDLE : this == RESTART ? OVER : null;
  }
}
