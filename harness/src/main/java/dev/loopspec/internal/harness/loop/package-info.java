/** Plays scenarios on a Java loop. */
@NullMarked
package dev.loopspec.internal.harness.loop;

import org.jspecify.annotations.NullMarked;
