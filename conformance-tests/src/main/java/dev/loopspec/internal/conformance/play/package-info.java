/** The second stage of a check: plays each case once, many of them side by side. */
@NullMarked
package dev.loopspec.internal.conformance.play;

import org.jspecify.annotations.NullMarked;
