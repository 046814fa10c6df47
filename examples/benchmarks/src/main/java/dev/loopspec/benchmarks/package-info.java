/** Measures the reference loop beside Node, Netty and ActiveJ, each in a process of its own. */
@NullMarked
package dev.loopspec.benchmarks;

import org.jspecify.annotations.NullMarked;
