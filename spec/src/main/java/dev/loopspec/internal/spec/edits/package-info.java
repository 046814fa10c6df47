/** Makes modified copies of scenarios, which are test programs in the form of data. */
@NullMarked
package dev.loopspec.internal.spec.edits;

import org.jspecify.annotations.NullMarked;
