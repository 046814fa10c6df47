/** Suggestions for mistyped names. */
@NullMarked
package dev.loopspec.internal.spec.spelling;

import org.jspecify.annotations.NullMarked;
