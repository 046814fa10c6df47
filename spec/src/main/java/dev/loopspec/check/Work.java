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

  final int id;
  final Kind kind;
  boolean scheduled;
  boolean waiting;
  boolean cancelled;
  boolean ref = true;
  boolean everUnrefed;

  /** Under a waiver: in no queue, owed nothing, and free to run in any phase of its kind. */
  boolean loose;

  /** Thread-pool work that was started by the callback of other such work. */
  boolean chained;

  Hold hold = Hold.NO;

  /** The rank of the event that queued it. */
  long queued;

  @Nullable Line line;
  @Nullable Work previous;
  @Nullable Work next;

  /** A timer's own deadline. */
  @Nullable Deadline deadline;

  /** The deadline that it can be held to: an interval may rejoin behind a later one. */
  @Nullable Deadline owedAt;

  Work(int id, Kind kind) {
    this.id = id;
    this.kind = kind;
  }

  Deadline deadline() {
    return requireNonNull(deadline);
  }

  Deadline owedAt() {
    return requireNonNull(owedAt);
  }
}
