package dev.loopspec.scenario;

import dev.loopspec.api.PublicApi;

/**
 * One action of a callback in a {@link Scenario}.
 *
 * @param op the action
 * @param value the id of the callback that the action applies to, or for {@link Op#BLOCK} the
 *     duration in milliseconds
 * @param text what {@link Op#LOG} and {@link Op#WRITE} print
 */
@PublicApi
public record Step(Op op, int value, String text) {
  /** The things that a callback can do. */
  public enum Op {
    /** Prints a line. */
    LOG,
    /** Prints text with no line end. */
    WRITE,
    /** Blocks the loop's thread for some time. */
    BLOCK,
    SCHEDULE,
    CANCEL,
    REFRESH,
    REF,
    UNREF,
    /** Ends the loop, as {@code process.exit} does. */
    EXIT;

    /** Whether the value of such a step is the id of a callback. */
    public boolean hasTarget() {
      return this == SCHEDULE || this == CANCEL || this == REFRESH || this == REF || this == UNREF;
    }
  }

  /** A step that needs no text. */
  public static Step of(Op op, int value) {
    return new Step(op, value, "");
  }

  /** A step that prints a line. */
  public static Step log(String line) {
    return new Step(Op.LOG, 0, line);
  }

  /** What the step prints, with its line end. */
  public String printed() {
    return op == Op.LOG ? text + "\n" : text;
  }
}
