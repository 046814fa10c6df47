/** The rules command. */
@NullMarked
package dev.loopspec.cli.rules;

import org.jspecify.annotations.NullMarked;
