/** One function from a subject to a verdict: fixtures, random scenarios, blame and shrinking. */
@NullMarked
package dev.loopspec.internal.conformance.verdict;

import org.jspecify.annotations.NullMarked;
