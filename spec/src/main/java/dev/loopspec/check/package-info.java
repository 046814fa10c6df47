/** The spec's rules, applied to one trace. Shares no logic with the reference loop. */
@NullMarked
package dev.loopspec.check;

import org.jspecify.annotations.NullMarked;
