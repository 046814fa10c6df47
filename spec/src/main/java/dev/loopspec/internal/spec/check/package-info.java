/**
 * Decides whether Node could have produced a trace. {@code History} records what has happened.
 * {@code RuleId} names the rules, and the classes listed in {@code Rulebook} define them. A rule
 * that objects to a step "refuses" it. To "waive" a rule is to assume that it is broken, and {@code
 * Excuses} lists which other refusals are then ignored.
 */
@NullMarked
package dev.loopspec.internal.spec.check;

import org.jspecify.annotations.NullMarked;
