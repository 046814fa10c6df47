package dev.loopspec.internal.spec.check;

/**
 * A point in the event loop's cycle of phases where the loop may be, given the trace so far. A
 * trace does not record phases, so the checker tracks several positions at once. A "rank" is the
 * index of an event in the trace.
 *
 * <p>Two positions that differ only in their ranks and times are always merged. The merged position
 * permits whatever either of the two permitted. Merging keeps the number of positions small. And
 * because a merge can only widen what a position permits, finding one more way to reach a position
 * never makes the checker stricter.
 */
final class Position {
  /** A placeholder for tests that do not depend on the position. */
  static final Position ANYWHERE = new Position(Stage.START);

  /**
   * The values of {@link #age}. NEW means that the phase was entered just for the callback that is
   * beginning. ENTERED means that it was entered earlier, but has run nothing. RAN means that it
   * has run a callback.
   */
  static final int NEW = 0;

  static final int ENTERED = 1;
  static final int RAN = 2;

  final Stage stage;

  /**
   * How far the phase has got: NEW, ENTERED or RAN. Above RAN, the value grows by one with each
   * further callback of the phase, up to a small limit.
   */
  int age;

  /** After the poll phase, how many times the pending queue has been run again. */
  int round;

  /**
   * Whether a handled error still keeps the loop alive, as it does in Node until the next check
   * phase.
   */
  boolean heldByError;

  /**
   * Whether the loop can only have got here by running the same phase twice in a row, which a few
   * rules allow.
   */
  boolean repeated;

  /** Work queued before this rank must run in this phase. */
  int owesBefore;

  /**
   * Only work that was queued before this rank may run in this phase. It equals {@link #owesBefore}
   * until two positions are merged.
   */
  int admitsBefore;

  /** The timers phase read the clock at some time between {@code readFrom} and {@code readBy}. */
  long readFrom = Deadline.LONG_AGO;

  long readBy = Deadline.LONG_AGO;

  /**
   * The time that this timers phase read from the clock is no earlier than this. A phase runs only
   * timers that are due, so the deadline of each timer that it has run is such a bound.
   */
  long reached = Deadline.LONG_AGO;

  /**
   * An earlier timers phase has certainly visited every {@link TimerList} that was due by this
   * time.
   */
  long listsSeenAt = Deadline.LONG_AGO;

  /** No earlier timers phase read the clock later than this. */
  long lastPassBy = Deadline.LONG_AGO;

  /**
   * The rule timers.pass-skipped lets the loop skip a timers phase that begins before this time.
   */
  long restsUntil = Deadline.LONG_AGO;

  Position(Stage stage) {
    this.stage = stage;
  }

  boolean ran() {
    return age >= RAN;
  }

  /**
   * Whether this timers phase must have seen the deadline as due. That follows either from the time
   * at which the phase read the clock, or from the phase having run a timer with a later deadline.
   */
  boolean foundDue(Deadline deadline) {
    return deadline.surelyDueAt(readFrom) || deadline.latest() + Deadline.SLACK < reached;
  }

  boolean joinsWith(Position other) {
    return stage == other.stage
        && age == other.age
        && round == other.round
        && heldByError == other.heldByError;
  }

  /**
   * Returns the position of a loop that enters the stage {@code next} now. {@code time} is the time
   * of the next event, so the stage began no later than that.
   */
  Position enter(Stage next, History past, long time) {
    Position entered = new Position(next);
    entered.heldByError = heldByError;
    entered.owesBefore = past.rank;
    entered.admitsBefore = past.rank;
    entered.listsSeenAt = listsSeenAt;
    entered.lastPassBy = lastPassBy;
    entered.restsUntil = restsUntil;
    if (next.phase() == Stage.TIMERS) {
      entered.readFrom = past.lastEnd;
      entered.readBy = time;
    }
    return entered;
  }

  /**
   * Widens this position so that it also permits whatever {@code other} permits. Returns whether
   * this position changed.
   */
  boolean join(Position other) {
    if ((other.repeated || !repeated)
        && owesBefore <= other.owesBefore
        && admitsBefore >= other.admitsBefore
        && readFrom <= other.readFrom
        && readBy >= other.readBy
        && reached <= other.reached
        && listsSeenAt <= other.listsSeenAt
        && lastPassBy >= other.lastPassBy
        && restsUntil >= other.restsUntil) {
      return false;
    }
    repeated &= other.repeated;
    owesBefore = Math.min(owesBefore, other.owesBefore);
    admitsBefore = Math.max(admitsBefore, other.admitsBefore);
    readFrom = Math.min(readFrom, other.readFrom);
    readBy = Math.max(readBy, other.readBy);
    reached = Math.min(reached, other.reached);
    listsSeenAt = Math.min(listsSeenAt, other.listsSeenAt);
    lastPassBy = Math.max(lastPassBy, other.lastPassBy);
    restsUntil = Math.max(restsUntil, other.restsUntil);
    return true;
  }
}
