/** Writes the output files of a check, such as the HTML report and the failing scenarios. */
@NullMarked
package dev.loopspec.internal.conformance.output;

import org.jspecify.annotations.NullMarked;
