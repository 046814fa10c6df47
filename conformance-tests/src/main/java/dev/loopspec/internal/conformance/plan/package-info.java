/** The first stage of a check: decides which programs to run. */
@NullMarked
package dev.loopspec.internal.conformance.plan;

import org.jspecify.annotations.NullMarked;
