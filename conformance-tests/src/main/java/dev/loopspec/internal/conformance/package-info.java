/**
 * Checks an event loop against the spec, and produces a verdict. {@link
 * dev.loopspec.internal.conformance.Check} shows the stages of a check in order. Each stage has a
 * package below this one.
 */
@NullMarked
package dev.loopspec.internal.conformance;

import org.jspecify.annotations.NullMarked;
