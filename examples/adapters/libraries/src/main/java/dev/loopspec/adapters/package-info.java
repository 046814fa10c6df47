/** Adapters that map the SPI's calls onto other people's loops, and add no queue of their own. */
@NullMarked
package dev.loopspec.adapters;

import org.jspecify.annotations.NullMarked;
