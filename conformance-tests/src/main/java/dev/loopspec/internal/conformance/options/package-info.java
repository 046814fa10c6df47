/** The values behind a user's settings. */
@NullMarked
package dev.loopspec.internal.conformance.options;

import org.jspecify.annotations.NullMarked;
