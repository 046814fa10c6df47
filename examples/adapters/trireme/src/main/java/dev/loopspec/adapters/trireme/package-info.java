/** The adapter for Trireme, which cannot share a class path with a newer Rhino. */
@NullMarked
package dev.loopspec.adapters.trireme;

import org.jspecify.annotations.NullMarked;
