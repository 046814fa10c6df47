/**
 * Tells a race as the difference between two runs. {@code explain}, {@code flaky} and the explorer
 * all use it, so that a race reads the same everywhere.
 */
@NullMarked
package dev.loopspec.internal.reference.story;

import org.jspecify.annotations.NullMarked;
