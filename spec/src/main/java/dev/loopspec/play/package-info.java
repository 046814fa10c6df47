/** Plays scenarios on a Java loop and records traces. */
@NullMarked
package dev.loopspec.play;

import org.jspecify.annotations.NullMarked;
