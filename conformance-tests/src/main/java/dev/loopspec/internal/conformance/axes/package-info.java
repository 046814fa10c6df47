/** Programs that are generated along the axes on which real loops break: size, time and threads. */
@NullMarked
package dev.loopspec.internal.conformance.axes;

import org.jspecify.annotations.NullMarked;
