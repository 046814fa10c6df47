/**
 * Says whether Node could have produced a trace. {@link dev.loopspec.internal.spec.check.History}
 * is what has happened, and judges nothing. Each rule stands once, under its id, in one of the
 * classes that {@link dev.loopspec.internal.spec.check.Rulebook} lists.
 */
@NullMarked
package dev.loopspec.internal.spec.check;

import org.jspecify.annotations.NullMarked;
