/** Starts JavaScript runtimes as processes, and runs many test programs in the same process. */
@NullMarked
package dev.loopspec.internal.harness.runtime;

import org.jspecify.annotations.NullMarked;
