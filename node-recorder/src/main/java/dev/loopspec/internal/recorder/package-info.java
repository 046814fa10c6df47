/** Turns what real Node did into a fixture, and reads the orders that a fixture permits. */
@NullMarked
package dev.loopspec.internal.recorder;

import org.jspecify.annotations.NullMarked;
