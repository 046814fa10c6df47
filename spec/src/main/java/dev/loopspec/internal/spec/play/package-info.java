/**
 * Runs a scenario (a test program in the form of data) on a Java loop, and records what happens.
 * This package starts no threads.
 */
@NullMarked
package dev.loopspec.internal.spec.play;

import org.jspecify.annotations.NullMarked;
