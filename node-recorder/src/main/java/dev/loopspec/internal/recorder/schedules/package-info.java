/**
 * Finds the possible outputs of a script by running it in real Node under one schedule after
 * another. A schedule is the list of choices and timings that decide one run.
 */
@NullMarked
package dev.loopspec.internal.recorder.schedules;

import org.jspecify.annotations.NullMarked;
