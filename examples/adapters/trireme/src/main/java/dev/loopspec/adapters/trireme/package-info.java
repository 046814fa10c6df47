/**
 * The adapter for Trireme. It has a module of its own, because Trireme cannot share a class path
 * with the newer Rhino that another adapter uses.
 */
@NullMarked
package dev.loopspec.adapters.trireme;

import org.jspecify.annotations.NullMarked;
