package dev.loopspec.internal.recorder.schedules;

/**
 * How a run of a script ended.
 *
 * @param kind whether the script exited, hung or was stopped
 * @param status the exit status if the script exited, and otherwise 0
 */
public record Ending(Kind kind, int status) {
  static final Ending RUNS_ON = new Ending(Kind.RUNS_ON, 0);

  /** The ways in which a run can end. */
  public enum Kind {
    EXITS,
    /** The script is waiting, and nothing is under way that could wake it. */
    HANGS,
    /**
     * The script was stopped at a limit on time, callbacks or output. It might have ended later.
     */
    RUNS_ON
  }

  static Ending exit(int status) {
    return new Ending(Kind.EXITS, status);
  }

  /** Whether the script ended by itself. */
  public boolean exits() {
    return kind == Kind.EXITS;
  }

  /** Whether the script ended by itself with status 0. */
  public boolean passes() {
    return exits() && status == 0;
  }
}
