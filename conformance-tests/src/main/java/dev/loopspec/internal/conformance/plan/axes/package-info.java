/** Large programs along the three axes on which real loops break: size, time and threads. */
@NullMarked
package dev.loopspec.internal.conformance.plan.axes;

import org.jspecify.annotations.NullMarked;
