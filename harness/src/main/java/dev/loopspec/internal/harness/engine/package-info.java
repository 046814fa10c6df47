/** Checks anything that runs JavaScript and can print: a command, or an engine in Java. */
@NullMarked
package dev.loopspec.internal.harness.engine;

import org.jspecify.annotations.NullMarked;
