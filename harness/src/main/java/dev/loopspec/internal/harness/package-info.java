/** What every subject of a check has in common, and the watchdog that notices when one hangs. */
@NullMarked
package dev.loopspec.internal.harness;

import org.jspecify.annotations.NullMarked;
