/** The {@code flaky} command. */
@NullMarked
package dev.loopspec.cli.flaky;

import org.jspecify.annotations.NullMarked;
