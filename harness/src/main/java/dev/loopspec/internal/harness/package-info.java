/**
 * The common interface to whatever is being checked: a Java loop, a JavaScript engine or a runtime.
 * This package also has the watchdog that notices when a run hangs.
 */
@NullMarked
package dev.loopspec.internal.harness;

import org.jspecify.annotations.NullMarked;
