package dev.loopspec.internal.recorder;

import dev.loopspec.internal.harness.runtime.JsRuntime;
import dev.loopspec.internal.spec.check.Blame;
import dev.loopspec.internal.spec.check.Checker;
import dev.loopspec.scenario.Trace;

/**
 * Thrown when real Node breaks one of loopspec's rules for the order of callbacks. Either the spec
 * is missing a case, or Node has a bug.
 */
public final class GapInSpecException extends RuntimeException {
  private GapInSpecException(String message) {
    super(message);
  }

  /** Throws this exception if the checker rejects the run. */
  public static void unlessConforming(JsRuntime runtime, Trace trace) {
    Checker.check(trace)
        .ifPresent(
            violation -> {
              throw new GapInSpecException(
                  runtime.name()
                      + " breaks "
                      + Blame.of(trace)
                      + " on this program: "
                      + violation.describe(id -> "callback " + id)
                      + ". That is one of Node's own bugs, or a gap in the spec that is worth reporting.");
            });
  }
}
