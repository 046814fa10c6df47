/** A program as data (a scenario), and what one run of it did (a trace). */
@NullMarked
package dev.loopspec.scenario;

import org.jspecify.annotations.NullMarked;
