/** Runs scenarios (test programs in the form of data) on a Java event loop. */
@NullMarked
package dev.loopspec.internal.harness.loop;

import org.jspecify.annotations.NullMarked;
