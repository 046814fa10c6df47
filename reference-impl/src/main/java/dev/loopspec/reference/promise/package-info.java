/**
 * JavaScript-style promises for the reference loop. Their callbacks run in the same order as in
 * JavaScript.
 */
@NullMarked
package dev.loopspec.reference.promise;

import org.jspecify.annotations.NullMarked;
