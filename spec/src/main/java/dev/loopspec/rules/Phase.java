package dev.loopspec.rules;

import dev.loopspec.api.PublicApi;

/** A phase of the event loop, or a part of the program before or after the loop's phases. */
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
