package dev.loopspec.internal.spec.check;

/**
 * One place where the loop may be, given the trace so far.
 *
 * <p>Positions that differ only in ranks and times are always joined into one that permits whatever
 * either does. So there are few of them, and one more way of getting somewhere never makes the
 * checker stricter.
 */
final class Position {
  /** Stands where a question does not depend on the position. */
  static final Position ANYWHERE = new Position(Stage.START);

  /**
   * Values of {@link #age}: entered for the callback that is beginning; entered earlier; has run a
   * callback of its own.
   */
  static final int NEW = 0;

  static final int ENTERED = 1;
  static final int RAN = 2;

  final Stage stage;

  /** Grows with each callback that the phase runs, up to a small limit. */
  int age;

  /** Which run of the pending queue this is, after poll. */
  int round;

  /** Whether a handled error still keeps the loop alive. */
  boolean heldByError;

  /** Whether this phase was reached only by a step that a MAY rule allows. */
  boolean repeated;

  /** Work queued before this rank must run in this phase. */
  int owesBefore;

  /** Only work queued before this rank may; later than the other once positions are joined. */
  int admitsBefore;

  /** A pass read the clock between these times. */
  long readFrom = Deadline.LONG_AGO;

  long readBy = Deadline.LONG_AGO;

  /** The latest time that a timer of this pass is sure not to have been due before. */
  long reached = Deadline.LONG_AGO;

  /** By this time an earlier pass surely looked at every list. */
  long listsSeenAt = Deadline.LONG_AGO;

  /** No earlier pass read the clock later than this. */
  long lastPassBy = Deadline.LONG_AGO;

  /** A pass that begins before this time may be left out. */
  long restsUntil = Deadline.LONG_AGO;

  Position(Stage stage) {
    this.stage = stage;
  }

  boolean ran() {
    return age >= RAN;
  }

  /**
   * Whether this pass must have found the deadline due, by its own time or by a timer that it ran.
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

  /** Widens this position to permit what another does, and says whether that changed it. */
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
