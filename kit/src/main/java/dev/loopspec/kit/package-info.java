/** The classes and annotations that users put into their tests. */
@NullMarked
package dev.loopspec.kit;

import org.jspecify.annotations.NullMarked;
