/** The second stage of a check: runs ("plays") each test case once, many of them in parallel. */
@NullMarked
package dev.loopspec.internal.conformance.play;

import org.jspecify.annotations.NullMarked;
