/** Runs a Java program under every order of its tasks and callbacks. */
@NullMarked
package dev.loopspec.explore;

import org.jspecify.annotations.NullMarked;
