package dev.loopspec.internal.spec.check;

/**
 * One point in the turn where the loop may be, given the trace so far.
 *
 * <p>Two positions that differ only in ranks and times are always merged into one that permits
 * whatever either of them does. That keeps their number small. It also means that finding one more
 * way to reach a position never makes the checker stricter.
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

  /** Grows with each callback that the phase runs, up to a small limit. */
  int age;

  /** After the poll phase, how many times the pending queue has been run again. */
  int round;

  /** Whether a handled error still keeps the loop alive. */
  boolean heldByError;

  /** Whether this phase was reached only by a step that a MAY rule allows. */
  boolean repeated;

  /** Work queued before this rank must run in this phase. */
  int owesBefore;

  /**
   * Only work that was queued before this rank may run in this phase. It equals {@link #owesBefore}
   * until two positions are merged.
   */
  int admitsBefore;

  /** The timers phase read the clock between these two times. */
  long readFrom = Deadline.LONG_AGO;

  long readBy = Deadline.LONG_AGO;

  /**
   * The clock of this timers phase must have reached at least this time, given the timers that it
   * has run.
   */
  long reached = Deadline.LONG_AGO;

  /** An earlier timers phase has surely visited every list that was due by this time. */
  long listsSeenAt = Deadline.LONG_AGO;

  /** No earlier timers phase read the clock later than this. */
  long lastPassBy = Deadline.LONG_AGO;

  /** A timers phase that begins before this time may be skipped. */
  long restsUntil = Deadline.LONG_AGO;

  Position(Stage stage) {
    this.stage = stage;
  }

  boolean ran() {
    return age >= RAN;
  }

  /**
   * Whether this timers phase must have seen the deadline as due. That follows either from the time
   * at which it read the clock, or from a later timer that it has run.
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

  /** The position in a stage that begins now, before an event at the given time. */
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
   * Widens this position so that it also permits whatever the other does. Returns whether that
   * changed it.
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
