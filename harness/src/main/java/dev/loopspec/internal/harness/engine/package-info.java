/**
 * Lets the kit check anything that can run JavaScript and print a line: either a runtime that is
 * started by a command, or an engine that is embedded in Java.
 */
@NullMarked
package dev.loopspec.internal.harness.engine;

import org.jspecify.annotations.NullMarked;
