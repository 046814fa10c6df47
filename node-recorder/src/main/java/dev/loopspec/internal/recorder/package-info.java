/**
 * Turns what real Node did into a fixture, and lists the outputs that Node could print for a
 * fixture. A fixture is a program in the form of data, together with the outputs that were recorded
 * for it.
 */
@NullMarked
package dev.loopspec.internal.recorder;

import org.jspecify.annotations.NullMarked;
