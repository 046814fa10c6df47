/** The text of the spec's rules, parsed from SPEC.md. */
@NullMarked
package dev.loopspec.internal.conformance.spec;

import org.jspecify.annotations.NullMarked;
