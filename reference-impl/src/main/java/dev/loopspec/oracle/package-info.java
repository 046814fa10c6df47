/**
 * Lists the orders in which Node may run a program's callbacks. It finds them by running the
 * program on the reference loop with every possible timing.
 */
@NullMarked
package dev.loopspec.oracle;

import org.jspecify.annotations.NullMarked;
