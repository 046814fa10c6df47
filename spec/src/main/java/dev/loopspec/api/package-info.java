/** The annotation that marks a type as part of the public API. */
@NullMarked
package dev.loopspec.api;

import org.jspecify.annotations.NullMarked;
