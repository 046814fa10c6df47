/** The loopspec command. */
@NullMarked
package dev.loopspec.cli;

import org.jspecify.annotations.NullMarked;
