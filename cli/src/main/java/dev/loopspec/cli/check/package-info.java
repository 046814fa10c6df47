/** The check command. */
@NullMarked
package dev.loopspec.cli.check;

import org.jspecify.annotations.NullMarked;
