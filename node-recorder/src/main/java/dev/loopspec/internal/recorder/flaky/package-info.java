/**
 * Finds why a test is flaky, by running the user's own test command with delays that a slow machine
 * could cause. The scripts {@code delay*.cjs} apply the delays inside Node.
 */
@NullMarked
package dev.loopspec.internal.recorder.flaky;

import org.jspecify.annotations.NullMarked;
