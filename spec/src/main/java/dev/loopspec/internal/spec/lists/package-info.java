/** Lists that are held in less memory than usual. */
@NullMarked
package dev.loopspec.internal.spec.lists;

import org.jspecify.annotations.NullMarked;
