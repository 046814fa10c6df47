package dev.loopspec.check;

import static java.util.Objects.requireNonNull;

import dev.loopspec.scenario.Kind;
import org.jspecify.annotations.Nullable;

/** What the trace so far says about one callback. */
final class Work {
  /** Whether waiting work keeps the loop alive. Only a waiver makes that uncertain. */
  enum Hold {
    NO,
    MAYBE,
    SURELY
  }

  /** How far a waiver lets waiting work stray. */
  enum Freedom {
    NONE,
    /** A timer that may take any place among the others of a pass. */
    ANY_ORDER,
    /** In no queue, so owed nothing, and free to run in any phase of its kind. */
    ANY_TIME,
    /** It need not run at all. */
    MAY_BE_LOST
  }

  final int id;
  final Kind kind;

  boolean waiting;
  boolean cancelled;

  /** Cancelled while it had a run ahead of it. */
  boolean cancelledInTime;

  boolean ref = true;
  boolean everUnrefed;

  /** What a waiver frees it from. Each level includes the ones before it. */
  Freedom freedom = Freedom.NONE;

  /** Thread-pool work that was started by the callback of other such work. */
  boolean chained;

  Hold hold = Hold.NO;

  /** The rank of the event that queued it. */
  long queued;

  @Nullable Line line;
  @Nullable Work previous;
  @Nullable Work next;

  /** The line of a timer's delay, whether or not it is in it. */
  TimerBook.@Nullable DelayLine delayLine;

  /** A timer's own deadline. */
  @Nullable Deadline deadline;

  /** The deadline that it can be held to: an interval may rejoin behind a later one. */
  @Nullable Deadline owedAt;

  Work(int id, Kind kind) {
    this.id = id;
    this.kind = kind;
  }

  boolean isFreeOf(Freedom least) {
    return freedom.compareTo(least) >= 0;
  }

  Deadline deadline() {
    return requireNonNull(deadline);
  }

  TimerBook.DelayLine delayLine() {
    return requireNonNull(delayLine);
  }

  Deadline owedAt() {
    return requireNonNull(owedAt);
  }
}
