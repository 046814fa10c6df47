/** Runs a scenario on a Java loop, and records what happens. It starts no thread. */
@NullMarked
package dev.loopspec.internal.spec.play;

import org.jspecify.annotations.NullMarked;
