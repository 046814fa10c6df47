/** Random test programs ("scenarios") for your own property-based tests. */
@NullMarked
package dev.loopspec.random;

import org.jspecify.annotations.NullMarked;
