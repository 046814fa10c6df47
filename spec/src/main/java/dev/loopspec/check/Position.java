package dev.loopspec.check;

import org.jspecify.annotations.Nullable;

/**
 * One place where the loop may be, given the trace so far.
 *
 * @param stage the phase
 * @param round which pass over the pending queue this is, after poll
 * @param owesBefore work queued before this rank must run in this phase
 * @param admitsBefore only work queued before this rank may; later than the other once merged
 * @param grace whether a handled error still keeps the loop alive
 * @param pass the timers pass under way, or the last one
 */
record Position(
    Stage stage, int round, long owesBefore, long admitsBefore, boolean grace, Pass pass) {
  /**
   * What is known of a timers pass.
   *
   * @param nowFrom its reading of the clock was no earlier
   * @param nowBy its reading of the clock was no later
   * @param furthest the latest deadline that it has run, or null if it has run nothing
   * @param seenAt by this time an earlier pass surely looked at every list
   * @param lastPassBy no earlier pass read the clock later than this
   */
  record Pass(long nowFrom, long nowBy, @Nullable Deadline furthest, long seenAt, long lastPassBy) {
    static final long NEVER = Long.MIN_VALUE / 2;
    static final Pass NONE = new Pass(NEVER, NEVER, null, NEVER, NEVER);

    boolean ran() {
      return furthest != null;
    }

    Pass widenedBy(Pass other) {
      Deadline lesser =
          furthest == null || other.furthest == null
              ? null
              : furthest.surelyPrecedes(other.furthest)
                  ? furthest
                  : other.furthest.surelyPrecedes(furthest)
                      ? other.furthest
                      : new Deadline(-1, 0, NEVER, NEVER);
      return new Pass(
          Math.min(nowFrom, other.nowFrom),
          Math.max(nowBy, other.nowBy),
          lesser,
          Math.min(seenAt, other.seenAt),
          Math.max(lastPassBy, other.lastPassBy));
    }
  }

  static final Position START = new Position(Stage.START, 0, 0, 0, false, Pass.NONE);

  Position enter(Stage next, long rank, Pass last) {
    // The empty immediate that Node queues after an error runs in the next check phase to begin.
    return new Position(
        next,
        next == Stage.PENDING_AGAIN ? round + 1 : 0,
        rank,
        rank,
        grace && next != Stage.CHECK,
        last);
  }

  Position with(Pass other) {
    return new Position(stage, round, owesBefore, admitsBefore, grace, other);
  }

  Position withGrace() {
    return new Position(stage, round, owesBefore, admitsBefore, true, pass);
  }

  /** As {@code equals}, but quick to say no. */
  boolean isSameAs(Position other) {
    return stage == other.stage && owesBefore == other.owesBefore && equals(other);
  }

  boolean isLike(Position other) {
    return stage == other.stage
        && round == other.round
        && grace == other.grace
        && pass.ran() == other.pass.ran();
  }

  /** A position that permits whatever this one or a like one does. */
  Position widenedBy(Position other) {
    return new Position(
        stage,
        round,
        Math.min(owesBefore, other.owesBefore),
        Math.max(admitsBefore, other.admitsBefore),
        grace,
        pass.widenedBy(other.pass));
  }
}
