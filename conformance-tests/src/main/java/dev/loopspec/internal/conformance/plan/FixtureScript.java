package dev.loopspec.internal.conformance.plan;

import dev.loopspec.internal.fixtures.StoredFixture;
import java.time.Duration;

/**
 * A fixture whose JavaScript file is to be run unmodified.
 *
 * @param fixture the fixture
 * @param isOwn whether the fixture is reported as a separate test, and not under a rule. The user's
 *     fixtures are reported that way
 * @param expectedTime how long the script should take, judging by an earlier run of the fixture's
 *     scenario
 */
public record FixtureScript(StoredFixture fixture, boolean isOwn, Duration expectedTime) {}
