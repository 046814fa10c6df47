/** What all commands share: their exit status, and their two output streams. */
@NullMarked
package dev.loopspec.cli.terminal;

import org.jspecify.annotations.NullMarked;
