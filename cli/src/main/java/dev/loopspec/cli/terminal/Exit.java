package dev.loopspec.cli.terminal;

/** The exit statuses. */
public final class Exit {
  /** The loop under test conforms, or the output is permitted. */
  public static final int OK = 0;

  /** A rule is broken, or the output is forbidden. */
  public static final int VIOLATION = 1;

  /** Bad usage or input. */
  public static final int BAD_INPUT = 2;

  /** The command could not reach a result, for example because its search was incomplete. */
  public static final int UNDECIDED = 3;

  private Exit() {}
}
