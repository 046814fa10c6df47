/** Starts JavaScript runtimes as processes, and plays many scenarios in one of them. */
@NullMarked
package dev.loopspec.internal.harness.runtime;

import org.jspecify.annotations.NullMarked;
