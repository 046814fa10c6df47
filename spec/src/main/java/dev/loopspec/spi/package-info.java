/** What a Java event loop implements in order to be checked. */
@NullMarked
package dev.loopspec.spi;

import org.jspecify.annotations.NullMarked;
