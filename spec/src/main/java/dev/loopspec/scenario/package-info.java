/**
 * A scenario is a test program in the form of data. A trace is the record of one run of a scenario.
 */
@NullMarked
package dev.loopspec.scenario;

import org.jspecify.annotations.NullMarked;
