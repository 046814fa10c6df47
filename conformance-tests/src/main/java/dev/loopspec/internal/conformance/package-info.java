/**
 * From a subject to a verdict. {@link dev.loopspec.internal.conformance.Check} shows a whole check,
 * and each of its stages has a package below this one.
 */
@NullMarked
package dev.loopspec.internal.conformance;

import org.jspecify.annotations.NullMarked;
