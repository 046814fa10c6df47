/** Verdicts and explanations as single HTML files that load nothing from elsewhere. */
@NullMarked
package dev.loopspec.internal.conformance.report.html;

import org.jspecify.annotations.NullMarked;
