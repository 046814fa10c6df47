/** The explain command. */
@NullMarked
package dev.loopspec.cli.explain;

import org.jspecify.annotations.NullMarked;
