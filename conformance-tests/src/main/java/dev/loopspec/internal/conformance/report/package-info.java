/** The last stage of a check: builds the verdict, and the messages that present it to the user. */
@NullMarked
package dev.loopspec.internal.conformance.report;

import org.jspecify.annotations.NullMarked;
