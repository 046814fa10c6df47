/** The third stage of a check, and the only one that plays a case again. */
@NullMarked
package dev.loopspec.internal.conformance.confirm;

import org.jspecify.annotations.NullMarked;
