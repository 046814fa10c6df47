package dev.loopspec.internal.recorder.schedules;

/**
 * How a run of a script ended.
 *
 * @param kind whether it ended by itself
 * @param status its exit status if it did, and otherwise 0
 */
public record Ending(Kind kind, int status) {
  static final Ending RUNS_ON = new Ending(Kind.RUNS_ON, 0);

  /** The ways in which a run can end. */
  public enum Kind {
    EXITS,
    /** It waits, and nothing is under way that could wake it. */
    HANGS,
    /** It was stopped at a limit, so it might have ended later. */
    RUNS_ON
  }

  static Ending exit(int status) {
    return new Ending(Kind.EXITS, status);
  }

  /** Whether it ended by itself. */
  public boolean exits() {
    return kind == Kind.EXITS;
  }

  /** Whether it ended by itself with status 0. */
  public boolean passes() {
    return exits() && status == 0;
  }
}
