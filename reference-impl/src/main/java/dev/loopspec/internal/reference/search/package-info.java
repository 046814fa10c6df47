/**
 * The search over a program's choices, which the oracle, the explorer and {@code explain} share.
 */
@NullMarked
package dev.loopspec.internal.reference.search;

import org.jspecify.annotations.NullMarked;
