/** The rules by id, and their text as the spec gives it. */
@NullMarked
package dev.loopspec.rules;

import org.jspecify.annotations.NullMarked;
