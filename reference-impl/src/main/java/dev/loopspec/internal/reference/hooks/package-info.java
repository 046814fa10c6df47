/**
 * Detects what the explorer cannot see through the loop's API: that the program uses another
 * thread, waits for one, or swallows a failed assertion. A Java agent adds hooks to the JDK for
 * this.
 */
@NullMarked
package dev.loopspec.internal.reference.hooks;

import org.jspecify.annotations.NullMarked;
