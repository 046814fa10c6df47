/** Random scenarios as a jqwik arbitrary, and how they shrink. */
@NullMarked
package dev.loopspec.internal.conformance.random;

import org.jspecify.annotations.NullMarked;
