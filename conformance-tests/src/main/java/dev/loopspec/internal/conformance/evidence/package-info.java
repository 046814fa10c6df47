/** The values that the stages of a check hand to each other. */
@NullMarked
package dev.loopspec.internal.conformance.evidence;

import org.jspecify.annotations.NullMarked;
