/**
 * Decides whether Node could have produced a trace, which is the record of one run of a test
 * program. {@code History} records what has happened. {@code RuleId} names the rules, and the
 * classes listed in {@code Rulebook} define them. A rule that objects to a step of the loop
 * "refuses" the step. To "waive" a rule is to assume that the rule is broken. {@code Excuses} lists
 * which refusals by other rules are then ignored too.
 */
@NullMarked
package dev.loopspec.internal.spec.check;

import org.jspecify.annotations.NullMarked;
