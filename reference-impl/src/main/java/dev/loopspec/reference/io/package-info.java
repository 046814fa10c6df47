/** Files and TCP for the reference loop, built on its worker pool and its selector. */
@NullMarked
package dev.loopspec.reference.io;

import org.jspecify.annotations.NullMarked;
