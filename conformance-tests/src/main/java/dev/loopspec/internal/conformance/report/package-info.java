/** What the kit tells its user: scripts, failure messages, summaries and pages. */
@NullMarked
package dev.loopspec.internal.conformance.report;

import org.jspecify.annotations.NullMarked;
