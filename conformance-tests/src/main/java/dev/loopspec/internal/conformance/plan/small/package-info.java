/** Small scenarios that combine features systematically, and do not depend on the random seed. */
@NullMarked
package dev.loopspec.internal.conformance.plan.small;

import org.jspecify.annotations.NullMarked;
