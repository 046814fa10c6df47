/** The record command. */
@NullMarked
package dev.loopspec.cli.record;

import org.jspecify.annotations.NullMarked;
