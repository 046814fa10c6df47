/** Services that the JUnit Platform loads. */
@NullMarked
package dev.loopspec.internal.kit;

import org.jspecify.annotations.NullMarked;
