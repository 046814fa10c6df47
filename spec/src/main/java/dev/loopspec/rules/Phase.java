package dev.loopspec.rules;

import dev.loopspec.api.PublicApi;

/** The part of the turn that the loop is in. */
@PublicApi
public enum Phase {
  MAIN,
  TIMERS,
  PENDING,
  IDLE_PREPARE,
  POLL,
  CHECK,
  CLOSE,
  BEFORE_EXIT,
  EXIT
}
