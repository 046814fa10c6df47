/** The first stage of a check: what is to be played. */
@NullMarked
package dev.loopspec.internal.conformance.plan;

import org.jspecify.annotations.NullMarked;
