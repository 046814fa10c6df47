/**
 * Searches the ways in which a program can run, by running it again with different choices. The
 * packages {@code oracle} and {@code explore} and the command {@code loopspec explain} share this
 * code.
 */
@NullMarked
package dev.loopspec.internal.reference.search;

import org.jspecify.annotations.NullMarked;
