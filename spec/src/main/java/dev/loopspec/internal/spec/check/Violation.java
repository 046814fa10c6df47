package dev.loopspec.internal.spec.check;

import dev.loopspec.rules.Rule;
import java.util.Locale;
import java.util.function.IntFunction;

/**
 * The first event of a trace that Node could not have produced.
 *
 * @param rule the rule that refused it; {@link Blame} finds the rule that best explains it
 * @param event its index, or the number of events if it is the trace's ending that is wrong
 * @param callback the callback that ran, or -1
 * @param other the callback that it should have waited for, or -1
 * @param wording a sentence in which {@code %1$s} stands for the callback that ran, and {@code
 *     %2$s} for the one that it should have waited for
 */
public record Violation(Rule rule, int event, int callback, int other, String wording) {
  /** What happened, with callbacks named as the caller likes. */
  public String describe(IntFunction<String> names) {
    return String.format(
        Locale.ROOT,
        wording,
        callback < 0 ? "" : names.apply(callback),
        other < 0 ? "" : names.apply(other));
  }
}
