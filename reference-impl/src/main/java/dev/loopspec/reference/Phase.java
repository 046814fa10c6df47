package dev.loopspec.reference;

/** Where the loop stands. */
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
