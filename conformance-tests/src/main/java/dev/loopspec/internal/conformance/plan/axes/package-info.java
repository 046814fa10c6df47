/**
 * Large programs that stress a loop in the three ways ("axes") in which real loops break: with many
 * callbacks (size), with long delays (time), and with I/O from other threads (threads).
 */
@NullMarked
package dev.loopspec.internal.conformance.plan.axes;

import org.jspecify.annotations.NullMarked;
