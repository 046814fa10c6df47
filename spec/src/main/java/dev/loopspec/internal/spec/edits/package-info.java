/** Makes one scenario from another. */
@NullMarked
package dev.loopspec.internal.spec.edits;

import org.jspecify.annotations.NullMarked;
