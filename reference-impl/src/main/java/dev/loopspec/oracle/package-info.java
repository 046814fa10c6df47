/** Lists the orders that Node permits, by searching the reference loop's choices. */
@NullMarked
package dev.loopspec.oracle;

import org.jspecify.annotations.NullMarked;
