/**
 * Says whether Node could have produced a trace. {@code History} holds what has happened, and
 * judges nothing. {@code RuleId} names the rules, the classes that {@code Rulebook} lists say what
 * each rule means, and {@code Excuses} says what else may go wrong once a rule is broken.
 */
@NullMarked
package dev.loopspec.internal.spec.check;

import org.jspecify.annotations.NullMarked;
