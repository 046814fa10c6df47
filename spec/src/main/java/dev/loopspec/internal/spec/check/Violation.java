package dev.loopspec.internal.spec.check;

import dev.loopspec.rules.Rule;
import java.util.Locale;
import java.util.function.IntFunction;

/**
 * The first event of a trace that Node could not have produced.
 *
 * @param rule the rule that rejected the event. It may not be the root cause; {@link Blame} finds
 *     the rule that best explains the failure.
 * @param event the index of the event, or the number of events if the way the trace ends is wrong
 * @param callback the id of the callback that ran, or -1
 * @param other the id of the callback that should have run first, or -1
 * @param wording a sentence in which {@code %1$s} stands for the callback that ran, and {@code
 *     %2$s} for the callback that should have run first
 */
public record Violation(Rule rule, int event, int callback, int other, String wording) {
  /** Describes what happened in one sentence. {@code names} gives the name for a callback's id. */
  public String describe(IntFunction<String> names) {
    return String.format(
        Locale.ROOT,
        wording,
        callback < 0 ? "" : names.apply(callback),
        other < 0 ? "" : names.apply(other));
  }
}
