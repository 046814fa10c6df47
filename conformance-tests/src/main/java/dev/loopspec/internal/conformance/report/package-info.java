/** The last stage of a check: the verdict, and its messages. */
@NullMarked
package dev.loopspec.internal.conformance.report;

import org.jspecify.annotations.NullMarked;
