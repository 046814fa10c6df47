/**
 * The interface between the reference loop and everything outside it: time, I/O and the choices
 * that Node leaves open.
 */
@NullMarked
package dev.loopspec.internal.reference.world;

import org.jspecify.annotations.NullMarked;
