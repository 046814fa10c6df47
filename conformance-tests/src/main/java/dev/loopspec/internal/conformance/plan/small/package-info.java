/** Small scenarios that combine features systematically, and are the same on every seed. */
@NullMarked
package dev.loopspec.internal.conformance.plan.small;

import org.jspecify.annotations.NullMarked;
