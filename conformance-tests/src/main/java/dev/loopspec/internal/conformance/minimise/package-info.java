/** The fifth stage of a check: makes the program of each failure as small as it can. */
@NullMarked
package dev.loopspec.internal.conformance.minimise;

import org.jspecify.annotations.NullMarked;
