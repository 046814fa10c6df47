/**
 * The test programs that a check runs, small and large. These classes build the programs, simplify
 * them after a failure, and print them as JavaScript.
 */
@NullMarked
package dev.loopspec.internal.conformance.programs;

import org.jspecify.annotations.NullMarked;
