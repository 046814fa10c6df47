/** JavaScript's promises, step for step, on the reference loop. */
@NullMarked
package dev.loopspec.reference.promise;

import org.jspecify.annotations.NullMarked;
