package dev.loopspec.internal.spec.check;

import static java.util.Objects.requireNonNull;

import dev.loopspec.scenario.Kind;
import org.jspecify.annotations.Nullable;

/** What the trace so far says about one callback. */
final class Work {
  /** Stands where there is no callback to name. */
  static final Work NONE = new Work(-1, Kind.MAIN);

  final int id;

  /** Says where it waits, so a promise's job counts as a microtask. */
  final Kind kind;

  final boolean isPromiseJob;

  boolean waiting;
  boolean ref = true;
  boolean everUnrefed;
  boolean cancelled;

  /** Cancelled while it had a run ahead of it. */
  boolean cancelledInTime;

  /** Whether the latest call to cancel it was the first, and found it waiting or running. */
  boolean wasLive;

  /** How often it has begun. */
  int runs;

  /** The rank of the event that queued it. */
  int queued;

  /**
   * The kind of the phase's callback in which, or in whose drain, it was queued, and the rank at
   * which that began.
   */
  Kind origin = Kind.MAIN;

  int originRank;

  @Nullable WorkQueue queue;
  @Nullable Work older;
  @Nullable Work newer;

  /** The list of a timer's delay, whether or not it is in it. */
  @Nullable TimerList list;

  /** A timer's own deadline. */
  Deadline deadline = Deadline.NONE;

  /** The deadline that it can be held to: an interval may rejoin behind a later one. */
  Deadline owedAt = Deadline.NONE;

  boolean refreshed;

  /** What an interval did in its latest run. */
  boolean refreshedItself;

  boolean threw;

  Work(int id, Kind kind) {
    this.id = id;
    this.kind = kind.queue();
    this.isPromiseJob = kind.isPromiseJob();
  }

  TimerList list() {
    return requireNonNull(list);
  }

  boolean isRepeating() {
    return kind == Kind.INTERVAL && runs > 0;
  }
}
