/** The fourth stage of a check: decides which rules the evidence shows to be broken. */
@NullMarked
package dev.loopspec.internal.conformance.blame;

import org.jspecify.annotations.NullMarked;
