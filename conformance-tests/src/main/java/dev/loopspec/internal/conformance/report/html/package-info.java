/** Verdicts and explanations as single HTML files that run no script and load nothing. */
@NullMarked
package dev.loopspec.internal.conformance.report.html;

import org.jspecify.annotations.NullMarked;
