/** An event loop that runs callbacks in Node's order. */
@NullMarked
package dev.loopspec.reference;

import org.jspecify.annotations.NullMarked;
