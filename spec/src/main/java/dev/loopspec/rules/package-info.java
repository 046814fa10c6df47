/**
 * The public types that describe a rule of the spec and the phases of the event loop. The text of
 * the rules is in this package too, as the resource {@code SPEC.md}.
 */
@NullMarked
package dev.loopspec.rules;

import org.jspecify.annotations.NullMarked;
