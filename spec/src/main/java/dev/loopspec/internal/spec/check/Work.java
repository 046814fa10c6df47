package dev.loopspec.internal.spec.check;

import static java.util.Objects.requireNonNull;

import dev.loopspec.scenario.Kind;
import org.jspecify.annotations.Nullable;

/** The state of one callback, as far as the checker has read the trace. */
final class Work {
  /** A placeholder for "no callback". */
  static final Work NONE = new Work(-1, Kind.MAIN);

  final int id;

  /** The callback's kind, except that a promise's job counts as a plain microtask. */
  final Kind kind;

  final boolean isPromiseJob;

  boolean waiting;
  boolean ref = true;
  boolean everUnrefed;
  boolean cancelled;

  /** Whether the callback was cancelled at a time when it would otherwise still have run. */
  boolean cancelledInTime;

  /**
   * Whether the latest cancel call had an effect: the callback was waiting or running, and had not
   * been cancelled before.
   */
  boolean wasLive;

  /** How many times the callback has begun. */
  int runs;

  /** The index in the trace of the event that queued this callback. */
  int queued;

  /**
   * The "origin" is the callback that queued this work. These two fields are the origin's kind, and
   * the index of the event at which the origin began. If a tick or a microtask queued this work,
   * the origin is the callback after which that tick or microtask ran.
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
   * The deadline at which this timer must run, given the timers ahead of it in its list. It can be
   * later than the timer's own deadline, because an interval may rejoin its list behind a timer
   * with a later deadline.
   */
  Deadline owedAt = Deadline.NONE;

  boolean refreshed;

  /** Whether this interval refreshed itself during its latest run. */
  boolean refreshedItself;

  /** Whether the callback threw during its latest run. */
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
