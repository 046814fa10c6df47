/** Small random scenarios. */
@NullMarked
package dev.loopspec.internal.conformance.plan.random;

import org.jspecify.annotations.NullMarked;
