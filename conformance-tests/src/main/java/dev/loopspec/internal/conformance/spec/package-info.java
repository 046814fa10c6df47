/** The words of the spec, read from its Markdown. */
@NullMarked
package dev.loopspec.internal.conformance.spec;

import org.jspecify.annotations.NullMarked;
