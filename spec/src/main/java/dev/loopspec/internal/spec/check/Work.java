package dev.loopspec.internal.spec.check;

import static java.util.Objects.requireNonNull;

import dev.loopspec.scenario.Kind;
import org.jspecify.annotations.Nullable;

/** What the trace so far says about one callback. */
final class Work {
  /** A placeholder for "no callback". */
  static final Work NONE = new Work(-1, Kind.MAIN);

  final int id;

  /** The kind of queue that it waits in. A promise's job counts as a microtask. */
  final Kind kind;

  final boolean isPromiseJob;

  boolean waiting;
  boolean ref = true;
  boolean everUnrefed;
  boolean cancelled;

  /** Whether it was cancelled while it was still going to run. */
  boolean cancelledInTime;

  /** Whether the latest call to cancel it was the first, and found it waiting or running. */
  boolean wasLive;

  /** How often it has begun. */
  int runs;

  /** The rank of the event that queued it. */
  int queued;

  /**
   * The kind of the callback that queued it, and the rank at which that callback began. If a tick
   * or a microtask queued it, this is the callback before that drain.
   */
  Kind origin = Kind.MAIN;

  int originRank;

  @Nullable WorkQueue queue;
  @Nullable Work older;
  @Nullable Work newer;

  /** For a timer, the list for its delay, even if the timer is not in that list now. */
  @Nullable TimerList list;

  /** A timer's own deadline. */
  Deadline deadline = Deadline.NONE;

  /**
   * The deadline by which it must run. That can be later than its own, because an interval may
   * rejoin its list behind a timer with a later deadline.
   */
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
