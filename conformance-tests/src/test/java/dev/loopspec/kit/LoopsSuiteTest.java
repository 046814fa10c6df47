package dev.loopspec.kit;

import org.junit.platform.suite.api.SelectClasses;
import org.junit.platform.suite.api.Suite;

/** Checks the loop named by {@code -Dloopspec.loop}, or else every loop that is a service. */
@Suite
@SelectClasses(FoundLoops.class)
class LoopsSuiteTest {}
