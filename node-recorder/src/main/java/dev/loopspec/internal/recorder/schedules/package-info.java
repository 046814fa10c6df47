/** Runs a script in real Node under one schedule after another. */
@NullMarked
package dev.loopspec.internal.recorder.schedules;

import org.jspecify.annotations.NullMarked;
