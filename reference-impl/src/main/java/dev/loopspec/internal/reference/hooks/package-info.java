/**
 * Detects that a program under test uses another thread, waits for one, or swallows a failed
 * assertion. The explorer, which tries every order of the program's tasks, cannot see these through
 * the loop's API. So a Java agent adds hooks to the JDK.
 */
@NullMarked
package dev.loopspec.internal.reference.hooks;

import org.jspecify.annotations.NullMarked;
