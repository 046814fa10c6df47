/**
 * Helpers for text output: names for callbacks, quoting for shell commands, and escaping for text
 * that comes from the user.
 */
@NullMarked
package dev.loopspec.internal.conformance.text;

import org.jspecify.annotations.NullMarked;
