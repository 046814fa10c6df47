/** The files that a check leaves behind. */
@NullMarked
package dev.loopspec.internal.conformance.output;

import org.jspecify.annotations.NullMarked;
