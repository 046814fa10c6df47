/**
 * The third stage of a check: repeats the runs whose result is in doubt, for example because the
 * machine was busy. No other stage retries a test case.
 */
@NullMarked
package dev.loopspec.internal.conformance.confirm;

import org.jspecify.annotations.NullMarked;
