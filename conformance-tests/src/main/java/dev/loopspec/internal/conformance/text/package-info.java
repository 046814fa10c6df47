/** Scenarios, commands and users' words as text. */
@NullMarked
package dev.loopspec.internal.conformance.text;

import org.jspecify.annotations.NullMarked;
