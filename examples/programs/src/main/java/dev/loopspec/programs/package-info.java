/** Small programs that show the reference loop at work. */
@NullMarked
package dev.loopspec.programs;

import org.jspecify.annotations.NullMarked;
