/**
 * Describes a race condition as the difference between two runs. The commands {@code explain} and
 * {@code flaky} and the explorer of Java programs all use this package, so that their reports look
 * alike.
 */
@NullMarked
package dev.loopspec.internal.reference.story;

import org.jspecify.annotations.NullMarked;
