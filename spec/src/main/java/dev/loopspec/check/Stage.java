package dev.loopspec.check;

import dev.loopspec.scenario.Kind;
import org.jspecify.annotations.Nullable;

/** The places in a loop's life that a trace can tell apart. */
enum Stage {
  /** After the main script. */
  START,
  /** After the beforeExit handler. */
  RESTART,
  FIRST_TIMERS,
  PENDING,
  POLL,
  PENDING_AGAIN,
  /** Where Node 24 resumes a deferred drain: too late for pending, in time for check. */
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

  /** The phase that this stage is a case of. */
  Stage phase() {
    return this == FIRST_TIMERS ? TIMERS : this == PENDING_AGAIN ? PENDING : this;
  }
}
