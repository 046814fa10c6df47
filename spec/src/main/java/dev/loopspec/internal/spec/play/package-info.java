/**
 * Does on a Java loop what a scenario says, and notes what its callbacks see. It starts no thread.
 */
@NullMarked
package dev.loopspec.internal.spec.play;

import org.jspecify.annotations.NullMarked;
