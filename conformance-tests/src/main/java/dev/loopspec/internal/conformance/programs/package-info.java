/**
 * The programs that a check plays, small and large: how they are built, made simpler and printed.
 */
@NullMarked
package dev.loopspec.internal.conformance.programs;

import org.jspecify.annotations.NullMarked;
