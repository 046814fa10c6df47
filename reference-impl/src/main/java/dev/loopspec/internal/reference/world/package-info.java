/** The seam between the reference loop and time, I/O and chance. */
@NullMarked
package dev.loopspec.internal.reference.world;

import org.jspecify.annotations.NullMarked;
